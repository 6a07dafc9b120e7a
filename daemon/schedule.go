package daemon

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	"github.com/rs/zerolog"
)

// Schedules say when Run does its recurring jobs. Like Settings, each field is a
// flag, a variable and a key of the config file. An empty one never fires.
type Schedules struct {
	LearnSchedule  Schedule `default:"@every 10m" placeholder:"CRON" help:"When to relearn from the seeds up, if anything is new (default ${default})."`
	ScanSchedule   Schedule `default:"@every 5s" placeholder:"CRON" help:"When to look for changes in files, folders and the ontology (default ${default})."`
	BackupSchedule Schedule `default:"@daily" placeholder:"CRON" help:"When to back up to DIR/backups, if anything has changed (default ${default})."`
	KeepBackups    int      `default:"2" placeholder:"N" help:"How many backups to keep there (default ${default})."`
	Snapshots      `embed:""`
}

// job is something that recurs. Its failure shows in the status until it succeeds.
type job struct {
	name     string
	schedule Schedule
	run      func(context.Context) error
}

const reloadJob = "reload the ontology"

func (d *Daemon) jobs(s Schedules) []job {
	return []job{
		{"schedule a pass", s.LearnSchedule, func(context.Context) error { d.passDue.Store(true); d.Wake(); return nil }},
		{reloadJob, s.ScanSchedule, func(context.Context) error { return d.ReloadOntology() }},
		{"schedule a scan", s.ScanSchedule, func(context.Context) error { signal(d.scanDue); return nil }},
		{"back up", s.BackupSchedule, func(ctx context.Context) error { return d.rotateBackups(ctx, s.KeepBackups) }},
		{"export a snapshot", s.SnapshotSchedule, func(ctx context.Context) error { return d.rotateSnapshots(ctx, s.Snapshots) }},
	}
}

// Schedule is a cron expression in UTC, a descriptor such as "@daily" or
// "@every 10m", or "never".
type Schedule string

// UnmarshalText takes only a schedule that will fire, or "never".
func (s *Schedule) UnmarshalText(text []byte) error {
	*s = Schedule(strings.Join(strings.Fields(strings.ToLower(string(text))), " "))
	_, err := s.parse()
	return err
}

// parse returns nil for never.
func (s Schedule) parse() (cron.Schedule, error) {
	spec := string(s)
	if spec == "" || spec == "never" {
		return nil, nil
	}
	// The parser panics on a zone with nothing after it, and in a zone with summer
	// time a nightly job is skipped once a year and runs twice once a year.
	if strings.Contains(strings.ToUpper(spec), "TZ=") {
		return nil, fmt.Errorf("schedule %q names a time zone: give the time in UTC", spec)
	}
	if every, is := strings.CutPrefix(spec, "@every "); is {
		if period, err := time.ParseDuration(every); err == nil && period < time.Second {
			return nil, fmt.Errorf("schedule %q is too frequent: the least is @every 1s", spec)
		}
	}
	schedule, err := cron.ParseStandard("TZ=UTC " + spec)
	if err != nil {
		return nil, fmt.Errorf(`%q is not a schedule (%w): write it like "@every 10m", "@daily", "30 2 * * *" or "never"`, spec, err)
	}
	if schedule.Next(time.Now()).IsZero() {
		return nil, fmt.Errorf("schedule %q names a day that never comes", spec)
	}
	return schedule, nil
}

// newCron returns a scheduler that is not started yet.
func (d *Daemon) newCron(ctx context.Context, jobs []job) (*cron.Cron, error) {
	// In the other order, one panic would leave a job "still running" for ever.
	log := cronLog{d.Log}
	scheduler := cron.New(cron.WithLocation(time.UTC), cron.WithLogger(log), cron.WithChain(cron.SkipIfStillRunning(log), cron.Recover(log)))
	var problems error
	for _, j := range jobs {
		schedule, err := j.schedule.parse()
		if problems = errors.Join(problems, err); schedule != nil {
			scheduler.Schedule(schedule, cron.FuncJob(func() { d.report(j.name, j.run(ctx)) }))
		}
	}
	return scheduler, problems
}

// cronLog passes cron's errors on, and drops its account of every tick.
type cronLog struct{ log zerolog.Logger }

func (cronLog) Info(string, ...any) {}

func (l cronLog) Error(err error, message string, details ...any) {
	l.log.Error().Err(err).Fields(details).Msg(message)
}
