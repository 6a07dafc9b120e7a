package engine

import (
	"nell/integrator"
	"nell/learners"
	"nell/text"
)

// viewWeights is what a view's votes are worth in a category of proper names, and
// in one of common nouns. They start from logistic regressions over judged
// candidates, adjusted on whole runs, so views that err together share one weight
// between them. A view that is not listed counts in full.
var viewWeights = map[string][text.Common + 1]integrator.Weight{
	"class_noun": {{Pro: 1, Con: 1}, {Pro: 0.5, Con: 0.7}},
	"contexts":   {text.Common: {Pro: 0.6, Con: 0.9}},
	"kin":        {text.Common: {Pro: 0.9}},
	"neighbours": {{Pro: 0.75, Con: 0.9}, {Pro: 0.25, Con: 0.3}},
	"seal":       {{Pro: 0.75}, {Pro: 0.45}},
	"cpl":        {{Pro: 1, Con: 1}, {Pro: 0.3}},
	"cmc":        {{Pro: 1, Con: 1.3}, {Pro: 0.8, Con: 0.5}},
}

func (p *Pass) weights(kind text.Kind) []integrator.Weight {
	weights := make([]integrator.Weight, len(p.views))
	for v, view := range p.views {
		weights[v] = integrator.Weight{Pro: 1, Con: 1}
		if w, ok := viewWeights[view.Name]; ok {
			weights[v] = w[kind]
		}
		if view.Family == learners.Statement {
			// A small corpus has little else to go by.
			weights[v].Pro += (1 - weights[v].Pro) * float32(p.smallness())
		}
	}
	return weights
}
