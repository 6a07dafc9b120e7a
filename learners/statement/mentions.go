package statement

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"nell/internal/extract"
	"nell/internal/extract/encoder"
)

const (
	// minMatchedScore is the span score from which a form's other occurrences are candidates too.
	minMatchedScore = 0.4
	// minPrimaryQuality and minAlternativeQuality bound the mentions that are embedded.
	// They save work; the fitted weights decide what is believed.
	minPrimaryQuality     = 0.1
	minAlternativeQuality = 0.25
	// maxMentions bounds the pairs of a sentence that is one long list.
	maxMentions = 64
	// maxTitleWords keeps headlines from being taken for names.
	maxTitleWords = 10
)

// combineScores returns the probability that a span is a mention of any kind.
func combineScores(scores [3]uint8) float32 {
	return (float32(scores[extract.AnyMention]) + float32(slices.Max(scores[:]))) / (2 * 255)
}

// candidate is a span that may become a mention.
type candidate struct {
	mention
	set      *formSet
	spelling letterCase
}

// findMentions chooses each sentence's mentions among the proposed spans and the
// occurrences of known names, titles and spans proposed elsewhere.
func (c *corpus) findMentions(input Text) {
	x := &formIndex{forms: map[formKey]*formSet{}, prefixes: map[formKey]struct{}{}}
	x.addKnown(input.Known)
	for _, d := range c.documents {
		if title := trimTitle(d.title); title != "" {
			x.addMatched(title, classifyCase(title, false)).isTitle = true
		}
	}
	candidates := make([][]candidate, len(c.sentences))
	for i := range c.sentences {
		candidates[i] = c.sentences[i].listProposed(x)
	}
	for i := range c.sentences {
		candidates[i] = c.sentences[i].appendMatched(candidates[i], x)
		for k := range candidates[i] {
			own := &candidates[i][k]
			own.spelling = own.set.resolveCase(own.spelling)
			own.set[own.spelling].occurrenceCount++
			own.set[own.spelling].scoreSum += combineScores(own.scores)
		}
	}
	for i := range c.sentences {
		s := &c.sentences[i]
		for _, chosen := range selectCandidates(candidates[i]) {
			if chosen.set[chosen.spelling].spellings == nil && chosen.set[positional].spellings == nil {
				chosen.set[chosen.spelling].addSpelling(s.getText(chosen.Range))
			}
			chosen.name = c.assignName(x, chosen.set, chosen.spelling, input.Resolve)
			s.mentions = append(s.mentions, chosen.mention)
		}
		s.sortMentions()
		candidates[i] = nil
	}
}

// trimTitle returns a title without its qualifier, or "" if it is too long for a name.
func trimTitle(title string) string {
	title, _, _ = strings.Cut(strings.TrimSpace(title), " (")
	if len(extract.SplitWords(title)) > maxTitleWords || strings.HasSuffix(title, ".") && strings.Count(title, " ") > 3 {
		return ""
	}
	return title
}

// listProposed returns the span model's candidates, and records their forms.
func (s *sentence) listProposed(x *formIndex) (candidates []candidate) {
	for _, span := range s.Spans {
		r, ok := s.trimSpan(encoder.Range{Start: span.Start, End: span.End})
		if !ok {
			continue
		}
		if i := slices.IndexFunc(candidates, func(other candidate) bool { return other.Range == r }); i >= 0 {
			for k, score := range span.Scores {
				candidates[i].scores[k] = uint8(min(255, int(candidates[i].scores[k])+int(score)))
			}
			continue
		}
		candidates = append(candidates, candidate{mention{Range: r, scores: span.Scores}, x.internForms(computeKey(s.getText(r))), s.classifyCase(r)})
	}
	for _, own := range candidates {
		f, spelling, score := &own.set[own.spelling], s.getText(own.Range), combineScores(own.scores)
		if f.addSpelling(spelling); own.spelling == positional {
			f.scoreSum, f.properScoreSum = f.scoreSum+score, f.properScoreSum+float32(own.scores[extract.ProperName])/255
		}
		if score >= minMatchedScore && !f.isMatched {
			x.addMatched(spelling, own.spelling)
		}
	}
	return candidates
}

// trimSpan drops a span's article, quotation marks and possessive. It reports false
// for what cannot be a name: a pronoun, no letters, or an unmatched bracket.
func (s *sentence) trimSpan(r encoder.Range) (encoder.Range, bool) {
	isSeparator := func(index uint16) bool {
		return strings.Contains(`" “ ” ‘ ’ ' , ; : - –`, s.getWord(int(index)))
	}
	for r.End-r.Start > 1 && (isSeparator(r.Start) || slices.Contains(articles, s.getWord(int(r.Start)))) {
		r.Start++
	}
	if r.End-r.Start > 2 && s.getWord(int(r.End)-1) == "s" && isSeparator(r.End-2) {
		r.End -= 2
	}
	for r.End-r.Start > 1 && isSeparator(r.End-1) {
		r.End--
	}
	spelling := s.getText(r)
	_, isPronoun := pronouns[strings.ToLower(spelling)]
	isFunctionWord := (isPronoun || slices.Contains(articles, strings.ToLower(spelling))) && s.classifyCase(r) != capitalized
	return r, !isFunctionWord && strings.ContainsFunc(spelling, unicode.IsLetter) &&
		strings.Count(spelling, "(") == strings.Count(spelling, ")") && strings.Count(spelling, `"`)%2 == 0
}

var articles = []string{"the", "a", "an"}

// appendMatched adds the occurrences of matched forms that the span model did not propose.
func (s *sentence) appendMatched(candidates []candidate, x *formIndex) []candidate {
	hashes, proposed := make([]uint64, len(s.words)), candidates
	for i := range hashes {
		hashes[i] = hashWord(s.getWord(i))
	}
	for start := range hashes {
		key := formKey(0)
		for end := start; end < len(hashes) && hashes[start] != 0; end++ {
			key = key.extend(hashes[end])
			if _, ok := x.prefixes[key]; !ok {
				break
			}
			r, set := encoder.Range{Start: uint16(start), End: uint16(end + 1)}, x.forms[key]
			if set == nil || hashes[end] == 0 || slices.ContainsFunc(proposed, func(other candidate) bool { return other.Range == r }) {
				continue
			}
			observed := s.classifyCase(r)
			if own := set.resolveCase(observed); set[own].isMatched || set[positional].isMatched && set.resolveCase(positional) == own {
				candidates = append(candidates, candidate{mention{Range: r}, set, observed})
			}
		}
	}
	return candidates
}

// selectCandidates gives each candidate its quality and role, and drops the weak ones.
// A known name is never dropped.
func selectCandidates(candidates []candidate) (chosen []candidate) {
	for i := range candidates {
		own := &candidates[i]
		f := &own.set[own.spelling]
		own.quality = (combineScores(own.scores) + f.scoreSum/float32(f.occurrenceCount)) / 2
		// Somebody has vouched for these boundaries. That says little of a single word,
		// which is often part of a longer name.
		if isSingleWord := own.End-own.Start == 1; (f.isKnown || f.isTitle) && isSingleWord {
			own.quality = 1 - (1-own.quality)*0.7
		} else if f.isKnown || f.isTitle {
			own.quality = 1 - (1-own.quality)*0.35
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.quality, a.quality) })
	for _, own := range candidates {
		minQuality := float32(minPrimaryQuality)
		if slices.ContainsFunc(chosen, func(other candidate) bool { return other.role == primary && other.Overlaps(own.Range) }) {
			own.role, minQuality = alternative, minAlternativeQuality
		}
		if own.quality >= minQuality && len(chosen) < maxMentions || own.set[own.spelling].isKnown {
			chosen = append(chosen, own)
		}
	}
	return chosen
}
