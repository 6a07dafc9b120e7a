package engine

import (
	"strings"

	"nell/corpus"
	"nell/integrator"
	"nell/kb"
	"nell/ontology"
	"nell/text"
)

// findStandIns finds, for each seed pair that the corpus lacks, a pair that says
// the same more fully: "Wolfgang Amadeus Mozart" and 1756-01-27 for Mozart and
// 1756. Each argument vouches for the other, so a surname is enough.
func (p *Pass) findStandIns(pr *predicate, r *ontology.Relation) {
	pr.standIns = map[integrator.Claim]int32{}
	lacking := map[string][]integrator.Claim{} // by the subject's last word
	for claim, g := range pr.given {
		if g.true && g.origin == kb.OriginSeed && len(pr.rows(claim, r.Symmetric)) == 0 {
			word := corpus.LastWord(p.names.text(claim.Subject))
			lacking[word] = append(lacking[word], claim)
		}
	}
	for row := int32(0); int(row) < len(pr.pairs.All) && len(lacking) > 0; row++ {
		pair := pr.pairs.All[row]
		for _, claim := range lacking[corpus.LastWord(p.names.text(pair.Subject))] {
			best, found := pr.standIns[claim]
			if p.spellsOut(pair.Subject, claim.Subject) && p.spellsOut(pair.Object, claim.Object) &&
				(!found || pr.pairs.Meetings(row) > pr.pairs.Meetings(best)) {
				pr.standIns[claim] = row
			}
		}
	}
}

// spellsOut reports whether a name of the corpus is a seed's own, its full name,
// or a more precise date.
func (p *Pass) spellsOut(full, seed corpus.Name) bool {
	long, short := p.names.text(full), p.names.text(seed)
	switch p.in.Corpus.Kind(full) {
	case text.Date:
		return strings.HasPrefix(long+"-", short+"-")
	case text.Proper:
		return full == seed || strings.HasSuffix(long, " "+short) && !strings.Contains(long, ",") && !strings.Contains(long, " of ")
	}
	return full == seed
}
