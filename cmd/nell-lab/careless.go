package main

import (
	"slices"

	"nell/ontology"
)

// carelessUser spoils an ontology as its author might.
type carelessUser struct {
	Seeds     int    `help:"Keep only the first N seeds of each predicate." placeholder:"N"`
	WrongSeed bool   `help:"Give each predicate one wrong seed, taken from the next one."`
	Only      string `help:"Keep only this category, with no parent, rival or relation." placeholder:"CATEGORY"`
}

func (u carelessUser) edit(file []byte) ([]byte, error) {
	if u == (carelessUser{}) {
		return file, nil
	}
	o, err := ontology.Parse("world.yaml", file)
	if err != nil {
		return nil, err
	}
	e, err := ontology.NewEditor("world.yaml", []byte("categories: {}\n"))
	if err != nil {
		return nil, err
	}
	var categories []ontology.Category
	for _, c := range o.Categories {
		categories = append(categories, *c)
	}
	seeded := slices.DeleteFunc(slices.Clone(o.Categories), func(c *ontology.Category) bool { return len(c.Seeds) == 0 })
	for i := 0; i < len(seeded) && u.WrongSeed; i++ {
		// A seed may stand in one category only, so the next one gives up its last.
		c, next := &categories[seeded[i].Index], seeded[(i+1)%len(seeded)]
		c.Seeds = append(slices.Clone(c.Seeds[:len(c.Seeds)-1]), next.Seeds[len(next.Seeds)-1])
	}
	for _, c := range categories {
		if c.Seeds = firstSeeds(c.Seeds, u.Seeds); u.Only == c.Name {
			c.Parents, c.Overlaps = nil, nil
		} else if u.Only != "" {
			continue
		}
		e.SetCategory(c)
	}
	for i := 0; i < len(o.Relations) && u.Only == ""; i++ {
		r := *o.Relations[i]
		if r.Seeds = slices.Clone(firstSeeds(r.Seeds, u.Seeds)); u.WrongSeed {
			r.Seeds[len(r.Seeds)-1][1] = r.Seeds[0][1]
		}
		e.SetRelation(r)
	}
	file, _, err = e.Result()
	return file, err
}

func firstSeeds[T any](seeds []T, n int) []T {
	if n == 0 {
		return seeds
	}
	return seeds[:min(n, len(seeds))]
}
