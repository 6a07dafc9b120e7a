package corpus

import (
	"slices"
	"strings"

	"nell/text"
)

// maxTitleWords keeps headlines from being taken for a document's subject.
const maxTitleWords = 8

// splitTitle parts "Queen (band)" and "Paris, Texas" into name and qualifier.
func splitTitle(title string) (name, qualifier string) {
	title = strings.Join(strings.Fields(Straight(title)), " ")
	if inverted.MatchString(title) {
		return strings.TrimPrefix(inverted.ReplaceAllString(title, "$2 $1"), "The "), ""
	}
	if name, rest, ok := strings.Cut(title, " ("); ok && strings.HasSuffix(rest, ")") {
		return name, strings.TrimSuffix(rest, ")")
	}
	if name, rest, ok := strings.Cut(title, ", "); ok && !startsSmall(rest) {
		return name, rest[strings.LastIndex(", "+rest, ", "):]
	}
	return title, ""
}

// topic follows what a document is about, sentence by sentence: it finds the
// title's subject in the opening sentence, and lets pronouns and "the city"
// stand for the names they refer to.
type topic struct {
	title     string
	words     []string // of the title, in lower case
	sentences int

	subject mentionRecord
	found   bool
	kind    string // the noun that defines the subject: "city"
	person  bool

	focus    mentionRecord // what the previous sentence was about
	hasFocus bool
}

func newTopic(title string) *topic {
	t := &topic{title: title}
	if words := strings.Fields(strings.ToLower(title)); len(words) <= maxTitleWords {
		t.words = words
	}
	return t
}

// resolve returns a sentence's mentions with the subject marked and anaphors
// added. It may reuse the slice.
func (t *topic) resolve(x *indexer, tokens []text.Token, mentions []mentionRecord) []mentionRecord {
	t.sentences++
	if !t.found && t.sentences <= 2 && len(t.words) > 0 {
		mentions = t.findSubject(x, tokens, mentions)
	}
	at := clauseStart(tokens)
	next := slices.IndexFunc(mentions, func(m mentionRecord) bool { return int(m.end) > at })
	if next < 0 {
		next = len(mentions)
	}
	if antecedent, ok := t.antecedent(tokens, at); ok && (next == len(mentions) || int(mentions[next].start) > at) {
		antecedent.start, antecedent.core, antecedent.end = uint8(at), uint8(at), uint8(at+1)
		antecedent.flags |= anaphor
		mentions = slices.Insert(mentions, next, antecedent)
	}
	for i := range mentions {
		m := &mentions[i]
		switch {
		case !t.found:
		case m.phrase == t.subject.phrase || t.person && m.flags&common == 0 && m.end-m.start == 1 &&
			tokens[m.start].Word.Lower == t.words[len(t.words)-1]:
			m.phrase, m.corePhrase = t.subject.phrase, t.subject.phrase
			m.flags |= subject
		case t.isDescription(tokens, *m):
			m.phrase, m.corePhrase = t.subject.phrase, t.subject.phrase
			m.flags = t.subject.flags | anaphor
		}
	}
	t.hasFocus = next < len(mentions) && int(mentions[next].start) <= at+1 && mentions[next].flags&literal == 0
	if t.hasFocus {
		t.focus = mentions[next]
		// "Its capital is Lima. It has ..." may mean either.
		t.hasFocus = tokens[at].Word.Lower != "its" && (t.focus.flags&common == 0 || t.focus.flags&subject != 0)
	}
	return mentions
}

// clauseStart skips an opening phrase such as "In 1990,".
func clauseStart(tokens []text.Token) int {
	if tag := tokens[0].Tag; tag == text.ADP || tag == text.ADV {
		for i := 1; i < min(7, len(tokens)-1); i++ {
			if tokens[i].Word.Text == "," {
				return i + 1
			}
		}
	}
	return 0
}

// antecedent returns what the pronoun at i stands for, if that is clear.
func (t *topic) antecedent(tokens []text.Token, i int) (mentionRecord, bool) {
	switch tokens[i].Word.Lower {
	case "he", "she", "his", "her":
		if t.found && t.sentences <= 3 && t.subject.flags&common == 0 && t.hasFocus && t.focus.flags&subject != 0 {
			t.person = true
		}
		if t.person {
			return t.subject, true
		}
	case "it", "its", "they":
		if t.hasFocus && (!t.person || t.focus.flags&subject == 0) {
			return t.focus, true
		}
	}
	return mentionRecord{}, false
}

// isDescription recognises "the city" in a document that defines a city.
func (t *topic) isDescription(tokens []text.Token, m mentionRecord) bool {
	return m.flags&common != 0 && t.subject.flags&common == 0 && m.start > 0 && m.end-m.start == 1 &&
		tokens[m.start].Word.Lower == t.kind && tokens[m.start-1].Word.Lower == "the" &&
		(int(m.end) == len(tokens) || tokens[m.end].Word.Lower != "of" && tokens[m.end].Tag != text.PROPN)
}

// findSubject looks for the title among the words before the first verb, as it
// stands or in a longer form ("Maya Ying Lin" for "Maya Lin"), and makes that
// one mention.
func (t *topic) findSubject(x *indexer, tokens []text.Token, mentions []mentionRecord) []mentionRecord {
	start, end, exact := t.locate(tokens)
	if end == 0 {
		return mentions
	}
	overlaps := func(m mentionRecord) bool { return int(m.start) < end && int(m.end) > start }
	m := mentionRecord{flags: subject}
	if exact {
		m.phrase = x.phrase(tokens[start:end])
		if opens(tokens, start) {
			m.flags |= initial
		}
		if last := tokens[end-1]; last.Word.Text == last.Word.Lower && last.Tag != text.NUM || end == 1 && last.Tag == text.NOUN {
			m.flags |= common
		}
	} else {
		m.phrase = x.intern([]byte(t.title))
	}
	if m.phrase == none {
		return mentions
	}
	for _, o := range mentions {
		if overlaps(o) {
			start, end = min(start, int(o.start)), max(end, int(o.end))
		}
	}
	m.corePhrase, m.start, m.core, m.end = m.phrase, uint8(start), uint8(start), uint8(end)
	mentions = slices.DeleteFunc(mentions, overlaps)
	at := 0
	for at < len(mentions) && mentions[at].start < m.start {
		at++
	}
	t.subject, t.found = m, true
	if verb := slices.IndexFunc(tokens, func(k text.Token) bool { return isCopula(k.Word.Lower) }); verb >= end {
		if i := slices.IndexFunc(mentions, func(o mentionRecord) bool { return int(o.start) > verb && o.flags&common != 0 }); i >= 0 {
			t.kind = tokens[mentions[i].end-1].Word.Lower
		}
	}
	return slices.Insert(mentions, at, m)
}

// locate returns the tokens that spell the title; end is 0 if none do.
func (t *topic) locate(tokens []text.Token) (start, end int, exact bool) {
	want := strings.Join(t.words, "")
	limit := slices.IndexFunc(tokens, func(k text.Token) bool { return isCopula(k.Word.Lower) })
	defines := limit > 0
	if !defines {
		limit = min(len(tokens), len(t.words)+2)
	}
	for start = range limit {
		rest := want
		for end = start; end < limit && rest != ""; end++ {
			word := tokens[end].Word.Lower
			if strings.HasPrefix(rest, word) {
				rest = rest[len(word):]
			} else if slices.Contains(text.Singulars(word), rest) {
				rest = ""
			} else {
				break
			}
		}
		// In "The capital of Peru is Lima", Peru is not what is defined; in "The
		// Republic of Peru is ...", it is.
		governed := start > 0 && tokens[start-1].Tag == text.ADP && (start < 2 || tokens[start-2].Tag != text.PROPN)
		if rest == "" && !governed && end-start < len(tokens)-2 {
			return start, end, true
		}
	}
	if !defines || len(t.words) < 2 {
		return 0, 0, false
	}
	// A longer form begins the sentence, and holds the title's last word or
	// both of its first two.
	if start = 0; tokens[0].Word.Lower == "the" {
		start = 1
	}
	shared := 0
	for end = start; end < limit && (tokens[end].Tag == text.PROPN || tokens[end].Word.Text == `"` ||
		tokens[end].Word.Text != tokens[end].Word.Lower || slices.Contains(t.words, tokens[end].Word.Lower)); end++ {
		if tokens[end].Word.Lower == t.words[len(t.words)-1] {
			shared++
		}
		if slices.Contains(t.words, tokens[end].Word.Lower) {
			shared++
		}
	}
	// "Peru" is no longer form of "History of Peru".
	if shared < 2 || shared < len(t.words)-1 || end-start < len(t.words) {
		return 0, 0, false
	}
	return start, end, false
}

func isCopula(word string) bool {
	return word == "is" || word == "was" || word == "are" || word == "were"
}
