package fit

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// gold judges claims as bench/score-domain does, which itself reports only totals.
type gold struct {
	predicates map[string]*goldPredicate
	// typedNames holds the members of every category.
	typedNames map[string]bool
	// texts are the labelled documents, normalized, and postings lists them by word.
	texts    []string
	postings map[string][]int
}

type goldPredicate struct {
	Kind      string
	Complete  bool
	Symmetric bool
	IsDate    bool `json:"is_date"`
	Seeds     [][2]string
	Facts     [][2][]string
	AlsoTrue  [][2][]string `json:"also_true"`

	isTrue, isSeed map[[2]string]bool
	subjects       map[string]bool
}

// decodeGzip calls decode for as long as a compressed file has JSON values.
func decodeGzip(path string, decode func(*json.Decoder) error) (err error) {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	for decoder := json.NewDecoder(reader); err == nil; {
		err = decode(decoder)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("read %s: %w", path, err)
}

func loadGold(directory string) (*gold, error) {
	g := &gold{typedNames: map[string]bool{}, postings: map[string][]int{}}
	if err := decodeGzip(filepath.Join(directory, "gold.json.gz"), func(d *json.Decoder) error { return d.Decode(&g.predicates) }); err != nil {
		return nil, err
	}
	for _, p := range g.predicates {
		p.isTrue, p.isSeed, p.subjects = map[[2]string]bool{}, map[[2]string]bool{}, map[string]bool{}
		for _, seed := range p.Seeds {
			p.isSeed[p.normalizePair(seed[0], seed[1])] = true
		}
		for _, fact := range slices.Concat(p.Facts, p.AlsoTrue) {
			for _, subject := range fact[0] {
				for _, object := range fact[1] {
					pair := p.normalizePair(subject, object)
					p.isTrue[pair], p.subjects[pair[0]] = true, true
					g.typedNames[pair[0]] = g.typedNames[pair[0]] || p.Kind == "category"
				}
			}
		}
	}
	return g, decodeGzip(filepath.Join(directory, "labelled.jsonl.gz"), func(d *json.Decoder) error {
		var document struct{ Title, Text string }
		if err := d.Decode(&document); err != nil {
			return err
		}
		text := normalizeText(document.Title + " " + document.Text)
		for _, word := range slices.Compact(slices.Sorted(strings.FieldsSeq(text))) {
			g.postings[word] = append(g.postings[word], len(g.texts))
		}
		g.texts = append(g.texts, " "+text+" ")
		return nil
	})
}

var (
	endingPattern  = regexp.MustCompile(`^(...+?)(ies|es|s|e|y)$`)
	articlePattern = regexp.MustCompile(`^(the|a|an) `)
	yearPattern    = regexp.MustCompile(`\b\d{4}\b`)
)

func normalizeText(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(cases.Fold().String(text)))
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	for i, word := range words {
		if strings.ContainsAny(word[len(word)-1:], "sey") {
			words[i] = endingPattern.ReplaceAllString(word, "$1")
		}
	}
	return strings.Join(words, " ")
}

func normalizeName(name string) string {
	return articlePattern.ReplaceAllString(normalizeText(name), "")
}

func (p *goldPredicate) normalizePair(subject, object string) [2]string {
	pair := [2]string{normalizeName(subject), normalizeName(object)}
	if p.IsDate && yearPattern.MatchString(object) {
		pair[1] = yearPattern.FindString(object)
	}
	if p.Symmetric {
		slices.Sort(pair[:])
	}
	return pair
}

// judge reports whether a claim is true, if the gold says either way. A seed is not judged.
func (g *gold) judge(predicate, subject, object string) (isTrue, isJudged bool) {
	p := g.predicates[predicate]
	if p == nil {
		return false, false
	}
	pair := p.normalizePair(subject, object)
	switch {
	case p.isSeed[pair], pair[0] == "":
		return false, false
	case p.isTrue[pair]:
		return true, true
	case !p.Complete && !p.subjects[pair[0]] && (p.Kind != "category" || !g.typedNames[pair[0]]):
		return false, false
	}
	var rarest []int
	for i, word := range strings.Fields(pair[0] + " " + pair[1]) {
		if i == 0 || len(g.postings[word]) < len(rarest) {
			rarest = g.postings[word]
		}
	}
	return false, slices.ContainsFunc(rarest, func(index int) bool {
		return strings.Contains(g.texts[index], " "+pair[0]+" ") && (pair[1] == "" || strings.Contains(g.texts[index], " "+pair[1]+" "))
	})
}
