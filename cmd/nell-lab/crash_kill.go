package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"nell/internal/fiction"
	"nell/kb"
)

// logLine is what the crash benchmark reads of the daemon's log.
type logLine struct {
	Level, Message, Stage, Listen string
	Iteration                     int
	MS                            float64
}

// kill starts the daemon and sends SIGKILL at a random moment of one stage of its
// work, each stage in turn, while a trainer passes verdicts.
func (lab *crashLab) kill() error {
	process := exec.Command(lab.program, "run", "--model", "none", "--data", lab.victim, "--listen", "127.0.0.1:0", "--log-level", "debug", "--log-format", "json")
	log, err := process.StderrPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return err
	}
	// The fuse is long until the stage begins, in case it never does.
	fuse := time.AfterFunc(20*time.Second, func() { _ = process.Process.Kill() })
	defer fuse.Stop()
	target, lit, active := []string{"reading", "learning", "merging"}[lab.Kills%3], false, map[string]bool{}
	var trainer sync.WaitGroup
	var verdicts []kb.Verdict
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var line logLine
		_ = json.Unmarshal(lines.Bytes(), &line) // notices are plain text
		switch line.Message {
		case "started":
			random := rand.New(rand.NewPCG(lab.random.Uint64(), 0))
			trainer.Go(func() { verdicts = lab.train(line.Listen, random) })
		case "began":
			if active[line.Stage] = true; !lit && (line.Stage == target || line.Stage == "learning") {
				lit = true
				fuse.Reset(time.Duration(lab.random.Float64() * lab.stageMS[line.Stage] * float64(time.Millisecond)))
			}
		case "ended":
			active[line.Stage], lab.stageMS[line.Stage] = false, 1.2*line.MS
		case "learned":
			lab.promise("the last iteration", func(s *kb.Store) bool {
				state, _ := s.State()
				return state.Iteration >= line.Iteration
			})
		case "read":
			lab.readAll = true
		}
	}
	trainer.Wait()
	if err := process.Wait(); process.ProcessState.Exited() {
		return errors.Join(errors.New("the daemon ended before it was killed"), err)
	}
	lab.Kills++
	for stage, count := range map[string]*int{"reading": &lab.Reading, "learning": &lab.Learning, "merging": &lab.Merging} {
		if active[stage] {
			*count++
		}
	}
	for _, v := range verdicts {
		lab.promise(fmt.Sprint("verdict ", v.ID), func(s *kb.Store) bool {
			stored, _ := s.VerdictLog()
			return slices.ContainsFunc(stored, func(e kb.LogEntry) bool { return e.ID == v.ID && *e.Fact == *v.Fact && e.True == v.True })
		})
	}
	return nil
}

// train passes verdicts on a few cities until the daemon dies, and returns those
// that it acknowledged.
func (lab *crashLab) train(address string, random *rand.Rand) (acknowledged []kb.Verdict) {
	token, _ := os.ReadFile(filepath.Join(lab.victim, "token")) // without it the first request fails
	for range 5 {
		city := fiction.City(fiction.Seeds + random.IntN(10))
		body := fmt.Appendf(nil, `{"judgements": [{"subject": %q, "predicate": "is_a", "object": "city", "true": %t}]}`, city, random.IntN(2) == 0)
		request, err := http.NewRequest(http.MethodPost, "http://"+address+"/api/v1/verdicts", bytes.NewReader(body))
		if err != nil {
			break
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			break
		}
		var answer struct{ Verdicts []kb.Verdict }
		body, _ = io.ReadAll(response.Body)
		if _ = response.Body.Close(); json.Unmarshal(body, &answer) == nil {
			acknowledged = append(acknowledged, answer.Verdicts...)
		}
		time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond)
	}
	return acknowledged
}
