package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"nell/daemon"
)

const (
	redrawEvery = 150 * time.Millisecond
	// lineEvery spaces the lines that stand in for bars in a log file.
	lineEvery = 10 * time.Second
)

// showProgress draws the daemon's latest activity until stop is called.
func (s *session) showProgress(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var drawing sync.WaitGroup
	drawing.Go(func() {
		display := progressDisplay{console: s.console, lastLine: time.Now()}
		defer display.clear()
		for tick := time.Tick(redrawEvery); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if activities := s.daemon.Activities(); len(activities) > 0 {
				display.show(activities[len(activities)-1])
			}
		}
	})
	return sync.OnceFunc(func() { cancel(); drawing.Wait() })
}

type progressDisplay struct {
	console
	bar        *progressbar.ProgressBar
	shown      daemon.Activity
	lastLine   time.Time
	lastNotice string
}

func (p *progressDisplay) show(a daemon.Activity) {
	if a.Notice != "" && a.Notice != p.lastNotice {
		p.clear()
		p.lastNotice = a.Notice
		fmt.Fprintln(p.err, a.Notice)
	}
	if !p.terminal {
		if time.Since(p.lastLine) >= lineEvery {
			p.lastLine = time.Now()
			fmt.Fprintln(p.err, describeActivity(a))
		}
		return
	}
	if p.bar == nil || a.Since != p.shown.Since || a.Total != p.shown.Total {
		p.clear()
		total := 100*a.Total + 1 // a bar that has been full never draws again
		if a.Total == 0 {
			total = -1 // a spinner
		}
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.err), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	p.shown = a
	_ = p.bar.Set64(100 * min(a.Done, a.Total))
	p.bar.Describe(describeActivity(a))
}

func (p *progressDisplay) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// describeActivity is like "reading: 12 MB of 72 MB, about 40s left".
func describeActivity(a daemon.Activity) string {
	text := fmt.Sprintf("%s: %d of %d %s", a.Stage, a.Done, a.Total, a.Unit)
	switch {
	case a.Unit == "":
		return a.Stage
	case a.Total == 0:
		return fmt.Sprintf("%s: %d %s", a.Stage, a.Done, a.Unit)
	case a.Unit == "bytes":
		text = fmt.Sprintf("%s: %s of %s", a.Stage, daemon.Bytes(a.Done), daemon.Bytes(a.Total))
	}
	if a.Done == 0 || a.Done >= a.Total {
		return text
	}
	left := time.Duration(float64(time.Since(a.Since)) * float64(a.Total-a.Done) / float64(a.Done))
	return fmt.Sprintf("%s, about %s left", text, max(left.Round(time.Second), time.Second))
}
