package recall

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nell/internal/bench/peer"
	"nell/internal/fiction"
)

const childArgument = "serve-learn-job"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		if err := ServeLearnJob(context.Background(), os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func writeFile(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o777)); err != nil {
		t.Fatal(err)
	}
	return path
}

func createDomain(t *testing.T) Domain {
	root := t.TempDir()
	var documents bytes.Buffer
	compressor := gzip.NewWriter(&documents)
	for index := range 2 * fiction.Seeds {
		document := map[string]string{"url": fmt.Sprint("https://example.org/", index), "text": fiction.Text(index, 0)}
		if err := json.NewEncoder(compressor).Encode(document); err != nil {
			t.Fatal(err)
		}
	}
	if err := compressor.Close(); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(root, "README.md"), nil)
	writeFile(t, filepath.Join(root, "atlas", "ontology.yaml"), fiction.Ontology())
	writeFile(t, filepath.Join(root, "atlas", "labelled.jsonl.gz"), documents.Bytes())
	if _, err := ListDomains(root, []string{"missing"}); err == nil {
		t.Error("an unknown domain name was accepted")
	}
	domains, err := ListDomains(root, nil)
	if err != nil || len(domains) != 1 {
		t.Fatalf("ListDomains = %v, %v, expected one domain", domains, err)
	}
	return domains[0]
}

func TestRunDomainLearnsFromScratchInAKeptDirectory(t *testing.T) {
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	domain := createDomain(t)
	// The scorer fails unless the export has a belief that is not a seed.
	script := fmt.Sprintf("#!/bin/sh\ngrep -q %s \"$2\" && echo '{\"category\": {\"f1\": 0.5, \"pooled_precision\": 0.75}}'", fiction.City(fiction.Seeds+1))
	config := Config{
		LearnCommand: []string{os.Args[0], childArgument}, KeepDirectory: filepath.Join(t.TempDir(), "keep"),
		ScorerPath: writeFile(t, filepath.Join(t.TempDir(), "score-domain"), []byte(script)),
	}
	for index, roundCount := range []int{3, 2} {
		config.RoundCount = roundCount
		result, err := RunDomain(t.Context(), config, domain)
		if err != nil {
			t.Fatal(err)
		}
		expectedScore := Score{F1: 0.5, Precision: 0.75}
		if result.RoundCount != roundCount || result.IsWarm != (index > 0) || result.CPUSeconds <= 0 || result.Scores["category"] != expectedScore {
			t.Errorf("run %d with %d rounds gave %+v", index, roundCount, result)
		}
	}
}

func TestTimePeerSendsTheSentences(t *testing.T) {
	directory := t.TempDir()
	script := "#!/bin/sh\n{ echo \"$@\"; cat; } > \"$PYTHONPATH/input\"\necho '{\"cpu_seconds\": 2, \"token_count\": 9, \"sample_token_count\": 7}'"
	python := peer.Python{ToolsDirectory: directory}
	domain := createDomain(t)
	if _, err := domain.TimePeer(t.Context(), python, 7); err == nil || !strings.Contains(err.Error(), "--python") {
		t.Errorf("without an interpreter: got %v, expected an error that names --python", err)
	}
	writeFile(t, filepath.Join(directory, ".venv", "bin", "python"), []byte(script))
	if cost, err := domain.TimePeer(t.Context(), python, 7); cost != (PeerCost{2, 9, 7}) {
		t.Fatalf("TimePeer = %+v, %v", cost, err)
	}
	input, err := os.ReadFile(filepath.Join(directory, "input"))
	arguments, encodedSentences, _ := bytes.Cut(input, []byte("\n"))
	var sentences []string
	if err := errors.Join(err, json.Unmarshal(encodedSentences, &sentences)); err != nil {
		t.Fatal(err)
	}
	expectedText := strings.Join(strings.Fields(fiction.Text(0, 0)), " ")
	if string(arguments) != "-m peers.ner --sample-tokens 7" || !strings.Contains(strings.Join(sentences, " "), expectedText) {
		t.Errorf("the peer got the arguments %q and the sentences %q", arguments, sentences)
	}
}

func TestSummaryFigures(t *testing.T) {
	createResult := func(domain string, cpuSeconds float64, scores map[string]Score) Result {
		return Result{Domain: domain, Scores: scores, LearnCost: LearnCost{CPUSeconds: cpuSeconds}, Peer: PeerCost{CPUSeconds: 10}}
	}
	results := []Result{
		createResult("tekgen-a", 1, map[string]Score{"relation": {F1: 0.2, Precision: 1}}),
		createResult("tekgen-b", 1, map[string]Score{"relation": {F1: 0.4, Precision: 0.5}}),
		createResult("news", 4, map[string]Score{"relation": {F1: 0.6}, "category": {F1: 0.8}}),
	}
	assertFigures := func(results []Result, expected map[string]float64, absentKey string) {
		t.Helper()
		figures := Summarize(results).Flatten()
		for key, value := range expected {
			if math.Abs(figures[key]-value) > 1e-9 {
				t.Errorf("%s = %g, expected %g", key, figures[key], value)
			}
		}
		if _, isPresent := figures[absentKey]; isPresent {
			t.Errorf("unexpected key %s", absentKey)
		}
	}
	assertFigures(results, map[string]float64{
		"tekgen_relations_f1": 0.3, "tekgen_relations_precision": 0.75, "other_relations_f1": 0.6, "categories_f1": 0.8,
		"ratio_to_peer": 5, "news_ratio_to_peer": 2.5, "news_category_f1": 0.8,
	}, "warm_ratio_to_peer")
	assertFigures(results[:2], nil, "categories_f1")
	results[0].IsWarm = true
	assertFigures(results, map[string]float64{"warm_ratio_to_peer": 5, "warm_cpu_seconds": 6}, "ratio_to_peer")
	results[0].Peer = PeerCost{}
	assertFigures(results, nil, "warm_ratio_to_peer")
}
