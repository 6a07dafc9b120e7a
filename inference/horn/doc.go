// Package horn holds probabilistic Horn clauses: their written form (Clause),
// their form over a graph (Rule), and the confidence that their counts earn
// (Record).
//
// A body is a chain of facts from the head's one argument to the other, with at
// most one category condition, or a single fact with a constant, which
// concludes a constant. These are the rule shapes of N-FOIL in NELL (Lao,
// Mitchell and Cohen, EMNLP 2011) and of AnyBURL (Meilicke et al., IJCAI 2019).
// The variables of a rule stand for distinct nodes.
package horn
