package daemon

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"
)

// Activity is something that the daemon is doing now.
type Activity struct {
	// Stage is a word or two, such as "reading" or "learning".
	Stage string `json:"stage"`
	// Done and Total are in Unit, which is empty if nothing is counted.
	// Total may be an estimate, or 0 if unknown.
	Done  int64     `json:"done"`
	Total int64     `json:"total"`
	Unit  string    `json:"unit"`
	Since time.Time `json:"since"`
	// Notice is a sentence to show once, beside the progress.
	Notice string `json:"notice,omitempty"`
}

// board is what status, the pages and the progress bars read.
type board struct {
	mu         sync.Mutex
	activities []*Activity
	problems   map[string]string
}

// task reports the progress of one activity.
type task struct {
	board    *board
	log      *zerolog.Logger
	activity *Activity
}

// begin shows an activity until its task ends.
func (d *Daemon) begin(stage, unit string, total int64) task {
	return d.beginActivity(Activity{Stage: stage, Unit: unit, Total: total})
}

func (d *Daemon) beginActivity(activity Activity) task {
	activity.Since = time.Now().UTC()
	t := task{&d.board, &d.Log, &activity}
	t.log.Debug().Str("stage", activity.Stage).Msg("began")
	t.board.mu.Lock()
	defer t.board.mu.Unlock()
	t.board.activities = append(t.board.activities, t.activity)
	return t
}

func (t task) set(done, total int64) {
	t.board.mu.Lock()
	defer t.board.mu.Unlock()
	t.activity.Done, t.activity.Total = done, total
}

func (t task) end() {
	t.log.Debug().Str("stage", t.activity.Stage).Dur("ms", time.Since(t.activity.Since)).Msg("ended")
	t.board.mu.Lock()
	defer t.board.mu.Unlock()
	t.board.activities = slices.DeleteFunc(t.board.activities, func(a *Activity) bool { return a == t.activity })
}

// Activities lists what the daemon is doing, the oldest first.
func (d *Daemon) Activities() []Activity {
	d.board.mu.Lock()
	defer d.board.mu.Unlock()
	activities := make([]Activity, len(d.board.activities))
	for i, a := range d.board.activities {
		activities[i] = *a
	}
	return append(activities, d.waitingForWorkers()...)
}

// report records how a recurring job ended. A failure is logged once, and shows
// in the status until the job succeeds. Being stopped is neither.
func (d *Daemon) report(job string, err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	d.board.mu.Lock()
	defer d.board.mu.Unlock()
	if err == nil {
		delete(d.board.problems, job)
		return
	}
	if d.board.problems == nil {
		d.board.problems = map[string]string{}
	}
	if message := job + ": " + err.Error(); d.board.problems[job] != message {
		d.board.problems[job] = message
		d.Log.Error().Err(err).Msg(job + " failed")
	}
}

func (d *Daemon) problems() []string {
	d.board.mu.Lock()
	defer d.board.mu.Unlock()
	return slices.Sorted(maps.Values(d.board.problems))
}
