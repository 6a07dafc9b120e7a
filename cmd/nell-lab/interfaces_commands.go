package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"nell/daemon"
	"nell/internal/service/annotate"
)

// commandWay runs the program. If the folder is held, another nell runs each
// command as a daemon would, and its CPU time counts too. That one waits for a
// text to read, and so has no loop that would start a pass after each change.
type commandWay struct {
	program, dir string
	held         bool
	holder       *exec.Cmd
	commands     []string
}

var listedCommand = regexp.MustCompile(`(?m)^  ([a-z]+(?: [a-z]+)?)  `)

func (w *commandWay) offered() ([]string, error) {
	help, err := exec.Command(w.program, "--help").Output()
	for _, match := range listedCommand.FindAllSubmatch(help, -1) {
		w.commands = append(w.commands, string(match[1]))
	}
	return slices.Clone(w.commands), err
}

func (w *commandWay) cool() error {
	if !w.held || w.holder != nil {
		return nil
	}
	holder := exec.Command(w.program, "read", "--data", w.dir, "-")
	if _, err := holder.StdinPipe(); err != nil {
		return err
	}
	if err := holder.Start(); err != nil {
		return err
	}
	w.holder = holder
	for range 1200 {
		if _, err := os.Stat(filepath.Join(w.dir, "control.sock")); err == nil {
			return nil
		}
		time.Sleep(50 * time.Millisecond)
	}
	return errors.New("no nell has taken the data folder")
}

func (w *commandWay) close() error {
	if w.holder == nil {
		return nil
	}
	err := w.holder.Process.Kill()
	_ = w.holder.Wait() // it reports the signal
	return err
}

// readStatus returns the zero status if the command fails.
func (w *commandWay) readStatus() (status daemon.Status) {
	if answer, err := exec.Command(w.program, "status", "--json", "--data", w.dir).Output(); err == nil {
		_ = json.Unmarshal(answer, &status)
	}
	return status
}

// holderSeconds is 0 where there is no /proc.
func (w *commandWay) holderSeconds() float64 {
	if w.holder == nil {
		return 0
	}
	process, _ := procfs.NewProc(w.holder.Process.Pid)
	stat, _ := process.Stat()
	return stat.CPUTime()
}

func (w *commandWay) call(line string, b blanks) (name string, took cost, err error) {
	if i := slices.IndexFunc(w.commands, func(command string) bool { return strings.HasPrefix(line+" ", command+" ") }); i >= 0 {
		name = w.commands[i]
	}
	if w.held && name == "run" || name == "learn" && (w.held || !w.readStatus().Settled) { // a pass is for `bench learn` to time
		return name, took, errors.ErrUnsupported
	}
	args := append(strings.Fields(line), "--data", w.dir)
	for i := range args {
		args[i] = b.fill(args[i], func(s string) string { return s })
	}
	process := exec.Command(w.program, args...)
	if name == "run" || name == "learn" { // a change of model would start a pass
		process.Args = append(process.Args, "--offline")
		if w.readStatus().Annotation.Model == annotate.CompactModelName {
			process.Args = append(process.Args, "--model", string(annotate.ModelNone))
		}
	}
	before, start := w.holderSeconds(), time.Now()
	if err := finishOrServe(process); err != nil {
		return name, took, err
	}
	own := process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	return name, cost{cpu: own.Seconds() + w.holderSeconds() - before, wall: time.Since(start).Seconds()}, nil
}

// finishOrServe runs a process to its end, or until it prints the link to its pages.
func finishOrServe(process *exec.Cmd) error {
	process.Stdout = io.Discard
	messages, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return err
	}
	last, serving := "", false
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		if last = lines.Text(); strings.Contains(last, "/?token=") {
			serving = process.Process.Kill() == nil
		}
	}
	if err := process.Wait(); err != nil && !serving {
		return fmt.Errorf("%w: %s", err, last)
	}
	return nil
}
