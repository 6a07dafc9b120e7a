package extractor

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"nell/text"
)

var (
	semevalTag     = regexp.MustCompile(`(?i)<(/?)e([12])>`)
	semevalID      = regexp.MustCompile(`^\d+\s*\t\s*|^\d+\s+"`)
	semevalComment = regexp.MustCompile(`(?i)^comments?\s*:`)
	semevalLabel   = regexp.MustCompile(`(?i)^(.*\S)\s*\(\s*e([12])\s*,\s*e([12])\s*\)$`)
)

// readSemEval reads the format of SemEval-2010 Task 8: a line with a number and a
// quoted sentence, and then perhaps a label and a comment.
func readSemEval(data []byte, analyzer *text.Analyzer) (documents []Document, err error) {
	labelled, unlabelled, awaiting := 0, "", false
	for i, line := range lines(data) {
		line = strings.TrimSpace(line)
		switch lower := strings.ToLower(line); {
		case line == "" || semevalComment.MatchString(line):
		case semevalTag.MatchString(line):
			if awaiting && unlabelled == "" {
				unlabelled = documents[len(documents)-1].ID
			}
			var d Document
			d, err = semevalSentence(line, analyzer)
			if d.ID == "" {
				d.ID = strconv.Itoa(len(documents) + 1)
			}
			documents, awaiting = append(documents, d), true
		case len(documents) == 0 || strings.HasPrefix(line, "#"): // a title or a note
		case strings.HasPrefix(lower, "comment") && !strings.HasSuffix(line, ")"): // it lacks its colon
		case !awaiting:
			err = errors.New("a sentence with <e1>…</e1> and <e2>…</e2> should stand here")
		default:
			labelled, awaiting = labelled+1, false
			if m := semevalLabel.FindStringSubmatch(line); m != nil && m[2] != m[3] {
				subject := int(m[2][0] - '1')
				documents[len(documents)-1].addFact(Fact{Subject: subject, Object: 1 - subject, Relation: m[1]})
			} else if lower != "other" {
				err = fmt.Errorf("%.60q is no label: write Other, or a relation with its direction, such as Cause-Effect(e2,e1)", line)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if labelled > 0 && labelled < len(documents) {
		if unlabelled == "" {
			unlabelled = documents[len(documents)-1].ID
		}
		return nil, fmt.Errorf("sentence %s has no label, though others have: write Other if it states no relation", unlabelled)
	}
	return documents, nil
}

func semevalSentence(line string, analyzer *text.Analyzer) (Document, error) {
	id := strings.TrimSuffix(semevalID.FindString(line), `"`)
	line = strings.TrimSuffix(strings.TrimPrefix(line[len(id):], `"`), `"`)
	var plain strings.Builder
	spans, tags, from := []span{{start: -1}, {start: -1}}, semevalTag.FindAllStringSubmatchIndex(line, -1), 0
	for _, tag := range tags {
		plain.WriteString(line[from:tag[0]])
		if s := &spans[line[tag[4]]-'1']; tag[2] == tag[3] {
			s.start = plain.Len()
		} else {
			s.end = plain.Len()
		}
		from = tag[1]
	}
	plain.WriteString(line[from:])
	for _, s := range spans {
		if len(tags) != 4 || s.start < 0 || s.end <= s.start {
			return Document{}, errors.New("a sentence needs words within one <e1>…</e1> and one <e2>…</e2>")
		}
	}
	d := tokenise(analyzer, plain.String(), spans, true)
	d.ID = strings.TrimSpace(id)
	return d, d.Check()
}
