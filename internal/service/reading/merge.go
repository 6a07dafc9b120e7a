package reading

import (
	"cmp"
	"slices"

	"nell/kb"
	"nell/ontology"
	"nell/reader"
	"nell/reader/openie"
)

func groupBySentence(statements []reader.Statement) map[reader.Span][]reader.Statement {
	groups := map[reader.Span][]reader.Statement{}
	for _, s := range statements {
		groups[s.Sentence] = append(groups[s.Sentence], s)
	}
	return groups
}

// mergeStatements combines the heads' statements, stated, with the pipeline's, linked, in text order.
func mergeStatements(o *ontology.Ontology, stated, linked []reader.Statement) (merged []reader.Statement) {
	statedGroups, linkedGroups := groupBySentence(stated), groupBySentence(linked)
	for sentence, group := range statedGroups {
		linkedGroups[sentence] = mergeSentence(o, removeRedundant(o, group), linkedGroups[sentence])
	}
	for _, group := range linkedGroups {
		merged = append(merged, group...)
	}
	slices.SortStableFunc(merged, func(a, b reader.Statement) int {
		return cmp.Or(slices.Compare(a.Sentence[:], b.Sentence[:]), cmp.Compare(a.Spans[1][0], b.Spans[1][0]))
	})
	return merged
}

// removeRedundant drops each statement of one sentence that another implies, and the less
// confident of two that are equivalent, opposite in direction, or in a type conflict.
func removeRedundant(o *ontology.Ontology, statements []reader.Statement) (kept []reader.Statement) {
	slices.SortStableFunc(statements, func(a, b reader.Statement) int { return cmp.Compare(b.Confidence, a.Confidence) })
	for _, s := range statements {
		if r := o.Relation(s.Predicate); r != nil && r.Symmetric && s.Spans[0][0] > s.Spans[1][0] {
			s = reverseStatement(s)
		}
		if !slices.ContainsFunc(kept, func(other reader.Statement) bool {
			return impliesStatement(o, other, s) || hasTypeConflict(o, other, s) ||
				other.Predicate == s.Predicate && hasSameArguments(other, reverseStatement(s))
		}) {
			kept = append(slices.DeleteFunc(kept, func(other reader.Statement) bool { return impliesStatement(o, s, other) }), s)
		}
	}
	return kept
}

// hasTypeConflict reports whether a and b are both asserted, and give one name exclusive categories.
func hasTypeConflict(o *ontology.Ontology, a, b reader.Statement) bool {
	if a.Mood != openie.Asserted || b.Mood != openie.Asserted {
		return false
	}
	otherTypes := getArgumentTypes(o, b)
	for name, category := range getArgumentTypes(o, a) {
		if other, ok := otherTypes[name]; ok && o.Exclusive(category, other) {
			return true
		}
	}
	return false
}

// getArgumentTypes maps each name of s, whose predicate o declares, to the index of the category that s requires.
func getArgumentTypes(o *ontology.Ontology, s reader.Statement) map[string]int {
	if s.Predicate == kb.IsA {
		return map[string]int{s.Subject: o.Category(s.Object).Index}
	}
	relation := o.Relation(s.Predicate)
	types := map[string]int{s.Subject: o.Category(relation.Domain).Index}
	if !relation.Literal() {
		types[s.Object] = o.Category(relation.Range).Index
	}
	return types
}

// mergeSentence returns the statements of one sentence. One of linked is dropped only if the
// heads do not confirm it, and give its two arguments a relation that it does not imply.
func mergeSentence(o *ontology.Ontology, stated, linked []reader.Statement) (merged []reader.Statement) {
	var added []reader.Statement
	isConfirmed := make([]bool, len(linked))
	for _, s := range stated {
		index := slices.IndexFunc(linked, func(other reader.Statement) bool { return impliesStatement(o, other, s) })
		if index < 0 {
			// The words that the linker matched give the general relation. The heads often take a sentence
			// for a narrower one, such as capital_of for "is a town in".
			if s.Predicate == kb.IsA || !slices.ContainsFunc(linked, func(other reader.Statement) bool { return impliesStatement(o, s, other) }) {
				added = append(added, s)
			}
			continue
		}
		if isConfirmed[index] = true; impliesStatement(o, s, linked[index]) {
			linked[index] = combineStatements(linked[index], s)
		}
	}
	for i, own := range linked {
		isReplaced := false
		for k := range added {
			s := &added[k]
			isRelationPair := o.Relation(own.Predicate) != nil && s.Predicate != kb.IsA
			if isRelationPair && (hasSameArguments(own, *s) || hasSameArguments(own, reverseStatement(*s))) {
				s.Mood, s.Past, isReplaced = combineMoods(own.Mood, s.Mood), own.Past, true
			}
		}
		if isConfirmed[i] || !isReplaced {
			merged = append(merged, own)
		}
	}
	return append(merged, added...)
}

// combineStatements merges two readings of one fact. Each argument takes the longer of two
// overlapping spans; otherwise it keeps the name from the pipeline's entity linking and coreference.
func combineStatements(linked, stated reader.Statement) reader.Statement {
	if !hasSameArguments(linked, stated) {
		stated = reverseStatement(stated)
	}
	isLonger := func(side int) bool {
		own, other := stated.Spans[side], linked.Spans[side]
		return overlaps(own, other) && own[1]-own[0] > other[1]-other[0]
	}
	if isLonger(0) {
		linked.Subject, linked.Spans[0] = stated.Subject, stated.Spans[0]
	}
	if isLonger(1) && linked.Predicate != kb.IsA {
		linked.Object, linked.Spans[1] = stated.Object, stated.Spans[1]
	}
	linked.Mood, linked.Confidence = combineMoods(linked.Mood, stated.Mood), max(linked.Confidence, stated.Confidence)
	return linked
}

// combineMoods is Asserted only if both are. The parser's mood is preferred, as it has more values.
func combineMoods(parsed, encoded openie.Mood) openie.Mood {
	if parsed != openie.Asserted {
		return parsed
	}
	return encoded
}

// impliesStatement reports whether general follows from specific by the hierarchy of o.
func impliesStatement(o *ontology.Ontology, specific, general reader.Statement) bool {
	if specific.Predicate == kb.IsA || general.Predicate == kb.IsA {
		child, ancestor := o.Category(specific.Object), o.Category(general.Object)
		return specific.Predicate == general.Predicate && child != nil && ancestor != nil && o.IsA(child.Index, ancestor.Index) &&
			(specific.Subject == general.Subject || overlaps(specific.Spans[0], general.Spans[0]))
	}
	child, ancestor := o.Relation(specific.Predicate), o.Relation(general.Predicate)
	if child == nil || ancestor == nil {
		return false
	}
	isForward := o.Implies(child.Index, ancestor.Index)
	isBackward := o.ImpliesFlipped(child.Index, ancestor.Index) || isForward && ancestor.Symmetric
	return isForward && hasSameArguments(specific, general) || isBackward && hasSameArguments(specific, reverseStatement(general))
}

// hasSameArguments compares each argument by its name or its span.
func hasSameArguments(a, b reader.Statement) bool {
	return (a.Subject == b.Subject || overlaps(a.Spans[0], b.Spans[0])) && (a.Object == b.Object || overlaps(a.Spans[1], b.Spans[1]))
}

func reverseStatement(s reader.Statement) reader.Statement {
	s.Subject, s.Object, s.Spans = s.Object, s.Subject, [2]reader.Span{s.Spans[1], s.Spans[0]}
	return s
}

func overlaps(a, b reader.Span) bool { return a[0] < b[1] && b[0] < a[1] }
