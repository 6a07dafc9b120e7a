package reader

import (
	"slices"
	"strings"

	"nell/text"
)

// describeCandidate gives the features by which a model tells a mention from a coincidence.
func (r *Reader) describeCandidate(p *passage, all []candidate, c *candidate) features {
	f := make(features, 0, 32)
	written, cover := p.spell(c.from, c.to), c.how+level(c.cover*10)
	facts := r.facts(c.entity)
	seen := level(min(len(facts), 1))
	var inside, better, equal, elsewhere, joined, others, otherSeen, qualifies int
	for i := range all {
		o := &all[i]
		overlaps, sure := o.from < c.to && c.from < o.to, o.cover > 0.85
		switch {
		case o == c:
		case o.name == c.name:
			elsewhere |= count(sure)
		case overlaps && o.to-o.from > c.to-c.from:
			inside = max(inside, int(o.cover*4))
		case overlaps && (o.cover > c.cover || o.cover == c.cover && o.qualified > c.qualified):
			better = 1
		case overlaps:
			equal |= count(o.cover == c.cover && o.qualified == c.qualified)
		case sure && o.kind != text.Common:
			others, otherSeen = others+1, otherSeen+count(len(r.facts(o.entity)) > 0)
			qualifies |= count(o.qualified == 2 && c.from-o.to < 2 && c.from > o.from)
			fallthrough
		case o.cover > 0.55:
			joined |= count(slices.ContainsFunc(facts, func(f Fact) bool { return f.Subject == o.entity || f.Object == o.entity }))
		}
	}
	kind, beaten := c.kind.String(), level(inside)+level(better)+level(equal)
	neighbours := level(count(isCapitalised(p.word(c.from-1)) && !p.opensSentence(c.from-1))) + level(count(isCapitalised(p.word(c.to))))
	qualifier := level(min(len(c.name.words)-c.name.main, 1)) + level(c.qualified)
	f.add("cover", cover, kind)
	f.add("matched", cover, level(min(c.matched, 4)), level(min(c.name.main, 5)))
	f.add("gaps", level(min(c.gaps, 3)), level(min(c.matched, 4)))
	f.add("ends", level(count(c.first)), level(count(c.last)), kind, level(min(c.matched, 2)))
	f.add("beaten", beaten, level(count(c.cover > 0.85)))
	f.add("beaten", beaten, qualifier)
	f.add("qualifier", qualifier, c.how, kind)
	f.add("qualifies", level(qualifies), level(joined))
	f.add("neighbours", neighbours, cover)
	f.add("spelling", c.how, kind, level(count(written == mainPart(c.entity))), level(count(strings.EqualFold(written, mainPart(c.entity)))))
	f.add("rivals", c.how, level(min(c.rivals/3, 6)), level(count(c.cover > 0.85)))
	f.add("elsewhere", level(elsewhere), level(count(c.cover > 0.85)), level(min(c.matched, 2)))
	f.add("joined", level(joined), seen, level(3*otherSeen/max(1, others)), kind)
	f.add("joined", level(joined), level(count(c.cover > 0.85)), beaten)
	f.add("tag", p.tokens[c.to-1].Tag.String(), level(min(c.to-c.from, 2)), level(count(isCapitalised(c.entity))))
	f.add("before", strings.ToLower(p.word(c.from-1)), kind)
	f.add("after", strings.ToLower(p.word(c.to)), kind)
	if len(facts) > 0 {
		f.add("written", strings.ToLower(written), c.entity)
	}
	if len(facts) > 0 || c.cover < 0.85 {
		f.add("written", strings.ToLower(written))
	}
	if c.how == "words" && !c.last {
		f.add("lacks", c.name.words[c.name.main-1])
	}
	return f
}
