package daemon

import (
	"slices"

	"nell/inference"
	"nell/inference/horn"
	"nell/kb"
	"nell/ontology"
)

// Rule is a learned or judged Horn clause. Its Precision is its confidence.
type Rule struct {
	kb.Pattern
	Words string `json:"words"`
	// Verdict is the one in force, if any.
	Verdict *kb.Verdict `json:"verdict,omitempty"`
}

// Rules lists the rules of one relation, or of all, the most confident first.
// Those that were judged and are no longer learned come last.
func (d *Daemon) Rules(relation string) ([]Rule, error) {
	if o := d.Ontology(); relation != "" {
		r, _ := o.Canonical(relation)
		if r == nil {
			return nil, d.pointToProposal(o.Unknown("relation", relation))
		}
		relation = r.Name
	}
	patterns, err := d.KB.Patterns(relation)
	if err != nil {
		return nil, err
	}
	verdicts, err := d.KB.Verdicts()
	if err != nil {
		return nil, err
	}
	rules := []Rule{}
	for _, p := range patterns {
		if inference.IsRule(p) {
			rules = append(rules, Rule{Pattern: p, Words: d.RuleWords(p.Key)})
		}
	}
	for _, v := range verdicts {
		if v.Pattern == nil || !inference.IsRule(*v.Pattern) || relation != "" && v.Pattern.Predicate != relation {
			continue
		}
		if i := slices.IndexFunc(rules, func(r Rule) bool { return r.Key == v.Pattern.Key }); i >= 0 {
			rules[i].Verdict = &v
		} else {
			rules = append(rules, Rule{*v.Pattern, d.RuleWords(v.Pattern.Key), &v})
		}
	}
	return rules, nil
}

// RuleWords is a rule as a sentence. Any other pattern's key stays as it is.
func (d *Daemon) RuleWords(key string) string {
	clause, err := horn.Parse(key)
	if err != nil {
		return key
	}
	return ruleWords(d.Ontology(), clause)
}

func ruleWords(o *ontology.Ontology, clause horn.Clause) string {
	return clause.Words(func(f kb.Fact) string { return say(o, f) })
}
