package workers

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
)

const (
	beatEvery = 2 * time.Second
	// silence is how long a worker is taken for alive after its last beat.
	silence = 15 * time.Second
)

// ErrNoWorker means that there is nobody to do a job.
var ErrNoWorker = errors.New("no worker is alive")

// Member is a worker, as it announces itself.
type Member struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Build string `json:"build"`
	Cores int    `json:"cores"`
	// Private says that it may visit private hosts.
	Private bool `json:"private"`
	// Models are the IDs of the sentence encoders that it has.
	Models []string `json:"models,omitempty"`
	// Done counts the jobs that it has delivered, to any daemon.
	Done int `json:"done"`
	// Leaving marks its last beat.
	Leaving bool `json:"leaving,omitempty"`

	heard time.Time
}

// roster is who has been heard from.
type roster struct {
	build string
	log   zerolog.Logger

	mu      sync.Mutex
	members map[string]Member
	// dismissed says what was wrong with a worker's output, by its ID.
	dismissed map[string]string
}

func (r *roster) hear(beat *nats.Msg) {
	m, ok := memberOf(beat.Data)
	if !ok {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_, known := r.members[m.ID]
	switch m.heard = time.Now(); {
	case m.Leaving:
		r.log.Info().Str("worker", m.Name).Msg("a worker left")
		delete(r.members, m.ID)
		return
	case known:
	case m.Build != r.build:
		r.log.Warn().Str("worker", m.Name).Str("its", m.Build).Str("ours", r.build).Msg("a worker is of another build, and gets no jobs")
	default:
		r.log.Info().Str("worker", m.Name).Int("cores", m.Cores).Msg("a worker joined")
	}
	r.members[m.ID] = m
}

func (r *roster) forgetTheSilent() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, m := range r.members {
		if time.Since(m.heard) > silence {
			r.log.Warn().Str("worker", m.Name).Msg("a worker fell silent")
			delete(r.members, id)
		}
	}
}

func (r *roster) dismiss(id string, fault error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dismissed[id] = "the daemon refused its work: " + fault.Error()
	r.log.Error().Err(fault).Str("worker", r.members[id].Name).Msg("a worker's output was refused, and it gets no more jobs")
}

func (r *roster) faultOf(id string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dismissed[id]
}

// staff is what the workers that get jobs can do together.
type staff struct{ workers, cores, private int }

// each visits the workers that get jobs.
func (r *roster) each(visit func(Member)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, m := range r.members {
		if m.Build == r.build && r.dismissed[id] == "" {
			visit(m)
		}
	}
}

func (r *roster) staff() (s staff) {
	r.each(func(m Member) {
		if s.workers, s.cores = s.workers+1, s.cores+m.Cores; m.Private {
			s.private++
		}
	})
	return s
}

// Members lists the live workers that get jobs.
func (r *roster) Members() (members []Member) {
	r.each(func(m Member) { members = append(members, m) })
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(a.Name+a.ID, b.Name+b.ID) })
	return members
}

// remedy says how to get a worker.
func (r *roster) remedy() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if m.Build != r.build {
			return fmt.Sprintf("those that run are of another build (%q, not %q), so install the same nell everywhere", m.Build, r.build)
		}
	}
	return "start `nell worker` with the same --nats, or leave --nats out to read here"
}
