package corpus

import (
	"slices"

	"nell/text"
)

// frame says what a mention is to the clause that it stands in. The zero frame
// says nothing.
type frame struct {
	// wordingKey has wGap for an "is" that is only understood, as in "Paris, the
	// capital", and wPossessive for an "of" that is.
	wordingKey
	// subject and host, which is the noun's, are mentions.
	subject, host int
	// defining marks all that hangs from the noun in "X is a club from Y".
	defining bool
}

func (f frame) known() bool { return f.wordingKey != wordingKey{} }

// predicative reports whether the mention is the "club" of "X is a club".
func (f frame) predicative() bool { return f.be != wEdge && f.wordingKey == wordingKey{be: f.be} }

type foundLink struct {
	Link
	words wordingKey
}

// linkReader finds the links of sentences, from left to right.
type linkReader struct {
	*sentence
	snapshot  *Snapshot
	modifiers []Name
	wanted    func(Name) bool
	found     []foundLink

	frames []frame // by mention
	// clause is the subject of the latest verb, or -1.
	clause int
}

var (
	locatives        = wordSet("in at from on near")
	relativePronouns = wordSet("which that who")
	perfects         = wordSet("has have had")
)

func (r *linkReader) read() {
	r.frames, r.clause = r.frames[:0], -1
	for k, m := range r.mentions {
		f := r.frameOf(k)
		r.frames = append(r.frames, f)
		switch {
		case m.flags&(literal|anaphor) != 0 || r.word(int(m.end)) == wPossessive || !r.asserted(int(m.start)):
		case f.predicative() && m.flags&common != 0:
			r.linkModifiers(k, f)
			r.linkOwner(k)
		case f.predicative() || !f.known():
			r.linkOwner(k)
		case f.verb != wEdge:
			r.link(f.subject, k, m.name, f.wordingKey)
		default:
			// "is the capital and largest city of" says two things.
			for noun, _ := r.listAround(f.host); noun <= f.host; noun++ {
				f.noun = r.head(noun)
				r.link(f.subject, k, m.name, f.wordingKey)
			}
		}
	}
}

func (r *linkReader) head(k int) word { return r.word(int(r.mentions[k].end) - 1) }

func (r *linkReader) isNoun(k int) bool {
	return k >= 0 && r.mentions[k].flags&(common|anaphor|literal) == common
}

// link relates a subject to the name that is, or is part of, mention object.
func (r *linkReader) link(subject, object int, name Name, words wordingKey) {
	pair := Pair{r.mentions[subject].name, name}
	if pair.Subject == pair.Object || r.mentions[subject].flags&literal != 0 || !r.wanted(pair.Subject) && !r.wanted(pair.Object) {
		return
	}
	link := Link{Pair: pair, Dangling: r.dangles(object, words), subject: r.first + int32(subject), object: r.first + int32(object)}
	r.found = append(r.found, foundLink{link, words})
}

// dangles looks for a second object, an infinitive, or the "to" of a "from".
func (r *linkReader) dangles(object int, words wordingKey) bool {
	_, last := r.listAround(object)
	next := r.after(last)
	if words.verb == wEdge {
		return false
	}
	if r.lower(next) == "to" {
		return r.tag(next+1) == text.VERB || r.tag(next+1) == text.AUX || r.lexicon.texts[words.preposition] == "from"
	}
	return words.preposition == wEdge && slices.Contains([]text.Tag{text.DET, text.NOUN, text.PROPN, text.ADJ, text.AUX, text.VERB}, r.tag(next))
}

// linkModifiers reads "X is a football club". A capital would be a nationality.
func (r *linkReader) linkModifiers(k int, f frame) {
	for _, modifier := range r.modifiers[2*(int(r.first)+k):][:2] {
		if modifier != NoName && r.snapshot.Kind(modifier) == text.Common {
			r.link(f.subject, k, modifier, wordingKey{be: f.be, noun: r.head(k)})
		}
	}
}

// linkOwner reads "the capital of Peru is Lima", "Peru's capital is Lima" and,
// in a document about Peru, "the capital is Lima".
func (r *linkReader) linkOwner(k int) {
	first, _ := r.listAround(k)
	verb := r.before(first)
	if first == 0 || !isCopula(r.lower(verb)) || r.after(first-1) != verb {
		return
	}
	last, _ := r.listAround(first - 1)
	noun, owner := last, last-1
	switch before := r.before(last); {
	case r.lower(before) == "of" && last > 0 && r.after(last-1) == before:
		noun, _ = r.listAround(last - 1)
		owner = last
	case last > 0 && (r.word(before) == wPossessive || r.lower(before) == "its") && int(r.mentions[owner].end) >= before:
	case before < 0 && r.word(0) == wThe:
		owner = -1
	default:
		return
	}
	if !r.isNoun(noun) || r.tag(r.before(noun)) == text.ADP {
		return
	}
	words := wordingKey{be: r.word(verb), noun: r.head(noun), preposition: wPossessive}
	if owner >= 0 {
		r.link(k, owner, r.mentions[owner].name, words)
	} else if topic := r.snapshot.docs[r.doc].subject; topic != NoName {
		r.link(k, noun, topic, words)
	}
}

func (r *linkReader) frameOf(k int) frame {
	if first, _ := r.listAround(k); first < k {
		return r.frames[first]
	}
	i := r.before(k)
	if k > 0 {
		if gap := r.after(k - 1); gap == i || gap == i-1 && r.word(gap) == wComma && r.lower(i) == "in" {
			if f := r.attach(k, i); f.known() {
				return f
			}
		}
	}
	var f frame
	if r.tag(i) == text.ADP {
		f.preposition, i = r.word(i), i-1
	}
	for r.tag(i) == text.ADV {
		i--
	}
	switch tag := r.tag(i); {
	case isCopula(r.lower(i)) && f.preposition == wEdge:
		f.be = r.word(i)
	case (tag == text.VERB || tag == text.ADJ && f.preposition != wEdge) && startsSmall(r.spelling(i, i+1)):
		f.verb = r.word(i)
	default:
		return frame{}
	}
	f = r.withSubject(f, i)
	if r.clause = -1; f.known() {
		r.clause = f.subject
	}
	return f
}

// attach gives mention k a frame from that of the mention before it, when only
// the token at i stands between.
func (r *linkReader) attach(k, i int) frame {
	f, previous := r.frames[k-1], r.mentions[k-1]
	place := locatives[r.lexicon.texts[f.preposition]]
	switch {
	case r.word(i) == wComma && r.isNoun(k) && previous.flags&(common|literal) == 0 && r.word(i+1).isArticle():
		return frame{wordingKey: wordingKey{be: wGap}, subject: k - 1} // Paris, the capital
	case !f.known():
	case r.word(i) == wComma && place && r.mentions[k].flags&common == 0: // in Lyon, France
		return f
	case r.tag(i) != text.ADP:
	case f.preposition == wEdge && r.isNoun(k-1): // is the capital of, has offices in
		f.noun, f.host, f.preposition = r.head(k-1), k-1, r.word(i)
		return f
	case r.lower(i) == "of" && r.isNoun(k-1) && r.lexicon.texts[f.preposition] == "in": // in the north of
		return f
	case previous.flags&literal != 0 && (f.verb != wEdge || f.preposition != wEdge), // founded in 1900 by
		f.preposition != wEdge && r.lower(i) == "in": // on the Rhine in
		f.preposition = r.word(i)
		return f
	}
	return frame{}
}

// withSubject finds the subject of the verb at token verb, or returns no frame.
func (r *linkReader) withSubject(f frame, verb int) frame {
	i := verb - 1
	for ; r.tag(i) == text.ADV || r.tag(i) == text.AUX || perfects[r.lower(i)]; i-- {
		if isCopula(r.lower(i)) {
			f.be = r.word(i)
		}
	}
	f.defining = f.verb == wEdge
	if f.defining && r.clause < 0 && r.rank == 0 && r.mentions[0].flags&subject != 0 && int(r.mentions[0].end) <= verb {
		return f // other names may stand between a document's subject and its definition
	}
	if r.word(i) == wAnd {
		if f.subject = r.clause; f.subject < 0 {
			return frame{}
		}
		return f
	}
	relative := relativePronouns[r.lower(i)]
	if relative {
		i--
	}
	k := r.endingAt(i)
	if k < 0 {
		return frame{}
	}
	first, _ := r.listAround(k)
	governed := r.tag(r.before(first)) == text.ADP || r.tag(r.before(first)) == text.VERB
	switch before := r.frames[k]; {
	case before.defining || before.predicative(): // is a club from Leeds that plays in
		f.subject, f.defining = before.subject, true
	case (governed || before.known()) && !relative:
		return frame{}
	default:
		f.subject = k
	}
	return f
}

// endingAt returns the mention, among those framed, that ends with token i or
// with a comma or bracket there; or -1.
func (r *linkReader) endingAt(i int) (k int) {
	apart := r.word(i) == wComma || r.word(i) == wOpen
	for k = len(r.frames) - 1; k >= 0; k-- {
		if end := r.after(k); end == i+1 || apart && (end == i || int(r.mentions[k].end) == i) {
			break
		}
	}
	return k
}
