package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"nell/daemon"
	"nell/internal/bench/fit"
	"nell/learners/statement"
)

type trainStatement struct {
	Output            string   `arg:"" help:"Directory for all.json, and for NAME.json, which is fitted without the domain NAME." type:"path"`
	Keep              string   `help:"Keep each domain's annotations here, as bench recall does." required:"" type:"path" placeholder:"DIR"`
	Domains           []string `help:"Fit to these directories of bench/domains only." placeholder:"NAME"`
	Iterations        int      `help:"Alternate this often between passes and fitting, starting from the embedded weights." default:"2"`
	CategoryPrecision float64  `help:"Mean precision of categories that the threshold is set for." default:"0.8"`
	RelationPrecision float64  `help:"Mean precision of relations that the threshold is set for." default:"0.78"`
	daemon.Settings   `group:"Settings of nell learn:"`
}

func (c *trainStatement) Run(shared sharedDir) error {
	domains, err := shared.listDomains(c.Domains)
	if err != nil {
		return err
	}
	precisions, samples := fit.Precisions{Category: c.CategoryPrecision, Relation: c.RelationPrecision}, make([]fit.Samples, len(domains))
	var weights *statement.Weights
	for range c.Iterations {
		for i, domain := range domains {
			if samples[i], err = fit.Collect(context.Background(), domain, filepath.Join(c.Keep, domain.Name), c.Settings, weights); err != nil {
				return fmt.Errorf("domain %s: %w", domain.Name, err)
			}
		}
		if weights, err = fit.Fit(samples, precisions); err != nil {
			return err
		}
	}
	for i, domain := range domains {
		heldOut, err := fit.Fit(slices.Delete(slices.Clone(samples), i, i+1), precisions)
		if err != nil {
			return err
		}
		if err := c.writeWeights(domain.Name, heldOut); err != nil {
			return err
		}
	}
	return c.writeWeights("all", weights)
}

func (c *trainStatement) writeWeights(name string, weights *statement.Weights) error {
	data, err := json.MarshalIndent(weights, "", "\t")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Output, 0o750); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.Output, name+".json"), append(data, '\n'), 0o600)
}
