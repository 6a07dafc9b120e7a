package reader

import (
	"iter"
	"slices"
	"strings"

	"nell/text"
)

// passageTokens is the length from which a passage ends with its paragraph, and
// half that at which it ends with any sentence. Some work is quadratic in it.
const passageTokens = 200

// passage is the sentences that one pipeline reads.
type passage struct {
	source string // the whole text
	tokens []text.Token
	// ends holds the end of each sentence, and phrases the chunks, both in tokens.
	ends    []int
	phrases []text.Phrase
	// layouts keeps the work that pipelines share, by entity linker.
	layouts map[string]*layout
}

func (r *Reader) passages(source string) iter.Seq[*passage] {
	return func(yield func(*passage) bool) {
		p := &passage{source: source}
		for s := range r.analyzer.Sentences(unwrap(source)) {
			if n := len(p.tokens); n >= 2*passageTokens || n >= passageTokens && strings.Contains(source[p.tokens[n-1].End:s.Tokens[0].Start], "\n") {
				if !yield(p) {
					return
				}
				p = &passage{source: source}
			}
			at := int32(len(p.tokens))
			for _, phrase := range s.Phrases {
				p.phrases = append(p.phrases, text.Phrase{Start: at + phrase.Start, Core: at + phrase.Core, End: at + phrase.End, Kind: phrase.Kind})
			}
			p.tokens = append(p.tokens, s.Tokens...)
			p.ends = append(p.ends, len(p.tokens))
		}
		if len(p.tokens) > 0 {
			yield(p)
		}
	}
}

// unwrap turns the line breaks inside a sentence into spaces, and keeps every offset.
func unwrap(source string) string {
	const fullLine = 55 // no heading, but a line that an editor wrapped
	lines := strings.Split(source, "\n")
	var out strings.Builder
	for i, line := range lines {
		if out.WriteString(line); i == len(lines)-1 {
			break
		}
		this, next := strings.TrimSpace(line), strings.TrimSpace(lines[i+1])
		goesOn := next != "" && next[0] >= 'a' && next[0] <= 'z' || len(this) >= fullLine && next != "" && !strings.ContainsAny(next[:1], "-*#")
		if this != "" && goesOn && !strings.ContainsAny(this[len(this)-1:], ".!?") {
			out.WriteByte(' ')
		} else {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

func (p *passage) span(from, to int) Span {
	return Span{int(p.tokens[from].Start), int(p.tokens[to-1].End)}
}

// spell returns the tokens [from, to) as written, on one line.
func (p *passage) spell(from, to int) string {
	if to == from+1 {
		return p.tokens[from].Word.Text
	}
	return p.span(from, to).In(p.source)
}

// word returns token i as written, or "" if there is none.
func (p *passage) word(i int) string {
	if i < 0 || i >= len(p.tokens) {
		return ""
	}
	return p.tokens[i].Word.Text
}

func (p *passage) opensSentence(i int) bool {
	_, found := slices.BinarySearch(p.ends, i)
	return i == 0 || found
}

// phraseAt returns the chunk that holds token i.
func (p *passage) phraseAt(i int) (text.Phrase, bool) {
	k, _ := slices.BinarySearchFunc(p.phrases, i, func(phrase text.Phrase, i int) int { return int(phrase.End) - 1 - i })
	if k < len(p.phrases) && int(p.phrases[k].Start) <= i {
		return p.phrases[k], true
	}
	return text.Phrase{}, false
}
