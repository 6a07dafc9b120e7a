package daemon

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestBadScheduleIsRefusedWithItsCause(t *testing.T) {
	for spec, want := range map[string]string{
		"TZ=UTC":                        "time zone", // the parser would panic
		"CRON_TZ=Europe/Rome 0 2 * * *": "time zone",
		"0 0 30 2 *":                    "never comes", // it would parse, and never fire
		"@every 10ms":                   "too frequent",
		"@every -5m":                    "too frequent",
		"daily":                         "write it like",
	} {
		if err := new(Schedule).UnmarshalText([]byte(spec)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", spec, err)
		}
	}
	for _, spec := range []string{"never", "", " @Daily ", "30  2 * * MON"} {
		if err := new(Schedule).UnmarshalText([]byte(spec)); err != nil {
			t.Errorf("%s: %v", spec, err)
		}
	}
}

func TestNightlyJobIgnoresSummerTime(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Skip(err)
	}
	for _, spec := range []Schedule{"30 1 * * *", "30 2 * * *"} {
		schedule := must(spec.parse())
		at := schedule.Next(time.Date(2026, 1, 1, 0, 0, 0, 0, zone))
		for range 365 {
			next := schedule.Next(at)
			if next.Sub(at) != 24*time.Hour {
				t.Fatalf("%s fires at %s and %s", spec, at, next)
			}
			at = next
		}
	}
}

func TestJobsNeitherOverlapNorDieOfAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var panics, slow atomic.Int32
		scheduler := must(new(Daemon).newCron(t.Context(), []job{
			{"panic", "@every 1m", func(context.Context) error { panic(panics.Add(1)) }},
			{"slow", "@every 1m", func(context.Context) error { slow.Add(1); time.Sleep(time.Hour); return nil }},
		}))
		scheduler.Start()
		time.Sleep(10*time.Minute + time.Second)
		<-scheduler.Stop().Done()
		if panics.Load() != 10 || slow.Load() != 1 {
			t.Errorf("in ten ticks the panicking job ran %d times and the slow one %d", panics.Load(), slow.Load())
		}
	})
}
