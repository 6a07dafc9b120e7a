package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// score runs bench/score on a TSV export, and returns what it prints.
func (shared sharedDir) score(tsv []byte, flags ...string) ([]byte, error) {
	command := exec.Command(filepath.Join(string(shared), "bench", "score"), append(flags, "/dev/stdin")...)
	command.Stdin, command.Stderr = bytes.NewReader(tsv), os.Stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("score the beliefs: %w", err)
	}
	return out, nil
}

// addScore adds the totals of score --json, flattened: "categories_confirmed".
func (shared sharedDir) addScore(figures map[string]float64, prefix string, tsv []byte) error {
	out, err := shared.score(tsv, "--json")
	if err != nil {
		return err
	}
	var totals map[string]map[string]float64
	if err := json.Unmarshal(out, &totals); err != nil {
		return fmt.Errorf("read the score: %w", err)
	}
	for kind, some := range totals {
		for name, value := range some {
			figures[prefix+kind+"_"+name] = value
		}
	}
	return nil
}

// averagePrecision is the mean of the precisions at the right items of a ranking, or 0 if none is right.
func averagePrecision[T any](ranking []T, isRight func(T) bool) float64 {
	var right, sum float64
	for rank, item := range ranking {
		if isRight(item) {
			right++
			sum += right / float64(rank+1)
		}
	}
	return sum / max(1, right)
}
