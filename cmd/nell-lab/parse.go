package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"nell/internal/atomicfile"
	"nell/text/conllu"
	"nell/text/parse"
)

//go:embed parse_spacy.py
var spacyScript string

type parseCommand struct {
	Dev         bool   `help:"Score the development sets, which are for tuning, and not the test sets."`
	Predictions string `type:"path" placeholder:"DIR" help:"Folder for the predictions (default: a new temporary one)."`
	Python      string `default:"python3" placeholder:"COMMAND" help:"A Python that has spacy and en_core_web_sm."`
	Words       int    `default:"200000" help:"How many words of data/text to time."`
}

func (c *parseCommand) Run(shared sharedDir) error {
	figures := map[string]float64{}
	if err := c.accuracy(shared, figures); err != nil {
		return err
	}
	if err := c.speed(shared, figures); err != nil {
		return err
	}
	return printFigures(figures)
}

func (c *parseCommand) accuracy(shared sharedDir, figures map[string]float64) error {
	folder, err := predictionsFolder(c.Predictions)
	if err != nil {
		return err
	}
	split := "test"
	if c.Dev {
		split = "dev"
	}
	fmt.Printf("%-28s %8s %6s %6s %6s\n", "gold tokens, predicted tags", "words", "UPOS", "UAS", "LAS")
	for _, name := range englishTreebanks {
		gold, err := readTreebank(shared, name, split)
		if err != nil {
			return err
		}
		s, predicted := parse.English().Evaluate(gold)
		fmt.Printf("%-28s %8d %6.2f %6.2f %6.2f\n", name+" "+split, s.Words, s.UPOS, s.UAS, s.LAS)
		key := strings.TrimPrefix(name, "en_")
		figures[key+"_uas"], figures[key+"_las"] = s.UAS, s.LAS
		path := filepath.Join(folder, name+"-"+split+".conllu")
		if err := atomicfile.WriteShared(path, func(w io.Writer) error { return conllu.Write(w, predicted) }); err != nil {
			return err
		}
	}
	fmt.Printf("The predictions are in %s\n\n", folder)
	return nil
}

// speed times both parsers from raw text to trees, with their models loaded.
func (c *parseCommand) speed(shared sharedDir, figures map[string]float64) error {
	texts, words, err := sampleTexts(shared, c.Words)
	if err != nil {
		return err
	}
	row := func(name string, seconds float64) float64 {
		fmt.Printf("%-28s %8.2f %14.0f\n", name, seconds, float64(words)/seconds)
		return float64(words) / seconds
	}
	fmt.Printf("%-28s %8s %14s\n", fmt.Sprintf("%d words of raw text", words), "CPU s", "words a CPU s")
	english := parse.English()
	spent, analyzer := startCost(), english.NewAnalyzer()
	for _, text := range texts {
		for sentence := range analyzer.Sentences(text) {
			english.Parse(sentence.Tokens)
		}
	}
	ours := row("NELL", spent().cpu)
	figures["words_per_cpu_second"] = ours
	seconds, err := c.timeSpacy(texts)
	if err != nil {
		fmt.Printf("spaCy did not run (%v); name a Python that has it with --python.\n", err)
		return nil
	}
	theirs := row("spaCy, en_core_web_sm", seconds)
	figures["spacy_words_per_cpu_second"], figures["ratio_to_spacy"] = theirs, ours/theirs
	return nil
}

// sampleTexts takes about so many words, in equal shares from the start of each kind of text.
func sampleTexts(shared sharedDir, limit int) (texts []string, words int, err error) {
	files, err := shared.files("text/*-01.jsonl.zst")
	if err != nil {
		return nil, 0, err
	}
	for i, path := range files {
		all, err := textsOf(path)
		if err != nil {
			return nil, 0, err
		}
		for text := range all {
			texts, words = append(texts, text), words+len(strings.Fields(text))
			if words >= limit*(i+1)/len(files) {
				break
			}
		}
	}
	return texts, words, nil
}

func (c *parseCommand) timeSpacy(texts []string) (seconds float64, err error) {
	input, err := json.Marshal(texts)
	if err != nil {
		return 0, err
	}
	child := exec.Command(c.Python, "-c", spacyScript)
	child.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
	child.Stdin, child.Stderr = bytes.NewReader(input), os.Stderr
	output, err := child.Output()
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
}
