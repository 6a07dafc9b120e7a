package engine

import (
	"nell/corpus"
	"nell/kb"
	"nell/learners"
)

// Naming returns what the verdicts say of names, for the snapshot of a pass.
func Naming(verdicts []kb.Verdict) (naming corpus.Naming) {
	for _, v := range verdicts {
		if v.Fact == nil {
			continue
		}
		switch names := [2]string{v.Fact.Subject.Name, v.Fact.Object.Name}; {
		case v.Fact.Predicate == kb.SameAs:
			naming.Rulings = append(naming.Rulings, corpus.Ruling{Names: names, Same: v.True})
		case v.Fact.Predicate == kb.SplitBy && v.True:
			naming.Namesakes = append(naming.Namesakes, names)
			// It outranks an earlier merge of the two.
			naming.Rulings = append(naming.Rulings, corpus.Ruling{Names: [2]string{names[0], names[0] + ", " + names[1]}})
		}
	}
	return naming
}

// grounds holds each ground's name, and its reason but for the name at the end.
var grounds = [...][2]string{
	corpus.Ruled:     {"verdict", "a trainer merged it with "},
	corpus.Respelt:   {kb.GroundSpelling, "it differs only in accents, case, articles or punctuation from "},
	corpus.Stated:    {"statement", "the text gives it as another name for "},
	corpus.Initials:  {"initials", "the text pairs it, as initials and their long form, with "},
	corpus.Shortened: {"short form", "the documents use it as a shorter or longer form of "},
}

// aliases returns the other names of the things that some beliefs mention, and of
// those that a trainer merged.
func (p *Pass) aliases(beliefs []kb.Belief) (aliases []kb.Alias) {
	s, isMentioned := p.in.Corpus, map[string]bool{}
	for i := range beliefs {
		if b := &beliefs[i]; b.Object.Kind == kb.KindEntity {
			isMentioned[b.Object.Name] = true
		}
		isMentioned[beliefs[i].Subject.Name] = true
	}
	for _, a := range s.Aliases() {
		if a.Ground == corpus.Ruled {
			isMentioned[p.names.text(a.Of)] = true
		}
	}
	for _, a := range s.Aliases() {
		of := p.names.text(a.Of)
		if !isMentioned[of] && p.ledger.byName[of] == nil || a.Text == of {
			continue
		}
		alias := kb.Alias{Name: a.Text, Of: of, Ground: grounds[a.Ground][0], Reason: grounds[a.Ground][1] + "“" + a.Via + "”"}
		if quote, ok := s.AliasQuote(&a); ok {
			alias.Witness = new(learners.Witness("", quote))
		}
		aliases = append(aliases, alias)
	}
	if p.statements == nil {
		return aliases
	}
	for _, a := range p.statements.ListAbbreviations() {
		short, long, ground := p.names.text(a.ShortID), p.names.text(a.LongID), grounds[corpus.Initials]
		if isMentioned[long] && !isMentioned[short] {
			aliases = append(aliases, kb.Alias{Name: short, Of: long, Ground: ground[0], Reason: ground[1] + "“" + long + "”", Witness: new(p.toWitness(a.Citation))})
		}
	}
	return aliases
}
