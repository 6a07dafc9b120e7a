// Package conllu reads and writes treebanks in the format of Universal
// Dependencies: https://universaldependencies.org/format.html.
package conllu

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nell/internal/bounded"
	"nell/internal/records"
	"nell/text"
)

// Word is a word of a sentence's basic tree.
type Word struct {
	Form       string
	Tag        text.Tag
	Morphology string // the columns XPOS and FEATS
	Head       int    // index in the sentence; -1 for the root
	Label      string
	Glued      bool // no space follows
}

// Sentence is a tree of at least one word.
type Sentence struct {
	Document string
	Words    []Word
}

// The limits of a treebank, unpacked.
const (
	maxFileBytes = 1 << 30
	maxLineBytes = 1 << 20
)

// ReadFile reads the treebank at path.
func ReadFile(path string) ([]Sentence, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("read treebank: %w", err)
	}
	defer file.Close()
	sentences, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return sentences, nil
}

// Read returns the sentences of a treebank, without multiword tokens and empty nodes.
// It may be packed with gzip or Zstandard.
func Read(r io.Reader) ([]Sentence, error) {
	data, err := bounded.ReadPacked(r, maxFileBytes)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	var (
		sentences []Sentence
		starts    []int // the line of each
		document  string
	)
	lines := bufio.NewScanner(bytes.NewReader(records.UnixLines(data)))
	lines.Buffer(nil, maxLineBytes)
	number := 1
	for ; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if id, ok := strings.CutPrefix(line, "# newdoc id = "); ok {
			document = id
		}
		if line == "" || line[0] == '#' {
			continue
		}
		if !utf8.ValidString(line) {
			return nil, fmt.Errorf("line %d is not UTF-8, as CoNLL-U must be", number)
		}
		columns := strings.Split(line, "\t")
		if len(columns) != 10 {
			return nil, fmt.Errorf("line %d has %d columns, where CoNLL-U has 10, separated by tabs", number, len(columns))
		}
		if strings.ContainsAny(columns[0], "-.") {
			continue
		}
		if columns[0] == "1" || sentences == nil {
			sentences, starts = append(sentences, Sentence{Document: document}), append(starts, number)
		}
		if err := sentences[len(sentences)-1].add(columns); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("line %d, which may have at most %d MiB: %w", number, maxLineBytes>>20, err)
	}
	for i, s := range sentences {
		if err := s.check(); err != nil {
			return nil, fmt.Errorf("the sentence at line %d: %w", starts[i], err)
		}
	}
	if sentences == nil {
		return nil, errors.New("it has no sentences")
	}
	return sentences, nil
}

func (s *Sentence) add(columns []string) error {
	if due := strconv.Itoa(len(s.Words) + 1); columns[0] != due {
		return fmt.Errorf("the ID is %q, where %s is due", columns[0], due)
	}
	name := strings.ToUpper(columns[3])
	tag := text.ParseTag(name)
	if tag.String() != name {
		return fmt.Errorf("UPOS is %q, which is not a universal tag such as NOUN", columns[3])
	}
	head, err := strconv.Atoi(columns[6])
	if err != nil || head < 0 {
		return fmt.Errorf("HEAD is %q, where the number of a word or 0 is needed", columns[6])
	}
	if columns[7] == "_" || columns[7] == "" {
		return errors.New("DEPREL is empty, where a relation such as nsubj is needed")
	}
	s.Words = append(s.Words, Word{
		Form: columns[1], Tag: tag, Morphology: columns[4] + " " + columns[5], Head: head - 1,
		Label: strings.ToLower(columns[7]), Glued: strings.Contains(columns[9], "SpaceAfter=No"),
	})
	return nil
}

// check makes sure that every word leads to a root.
func (s Sentence) check() error {
	reachedFrom := make([]int, len(s.Words))
	for start := range s.Words {
		i := start
		for ; i >= 0 && reachedFrom[i] == 0; i = s.Words[i].Head {
			if s.Words[i].Head >= len(s.Words) {
				return fmt.Errorf("the head of word %d is past its end", i+1)
			}
			reachedFrom[i] = start + 1
		}
		if i >= 0 && reachedFrom[i] == start+1 {
			return fmt.Errorf("the heads form a cycle through word %d", i+1)
		}
	}
	return nil
}

// Write writes the forms, tags, heads and labels of sentences.
func Write(w io.Writer, sentences []Sentence) error {
	out := bufio.NewWriter(w)
	for _, s := range sentences {
		for i, word := range s.Words {
			fmt.Fprintf(out, "%d\t%s\t_\t%s\t_\t_\t%d\t%s\t_\t_\n", i+1, word.Form, word.Tag, word.Head+1, word.Label)
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}
