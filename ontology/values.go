package ontology

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// resolve follows an alias. Past the limit, every node reads as empty.
func (r *reader) resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if r.values += 1 + len(n.Value)/32; r.values > maxValues {
		r.giveUp(n.Line, "more than %d values once aliases are expanded: use fewer aliases or seeds", maxValues)
	}
	if r.gaveUp {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

type field struct {
	key   word
	value *yaml.Node
}

// mapping returns a mapping's fields, then those that it merges in with <<.
func (r *reader) mapping(n *yaml.Node, what, shape string, depth int) []field {
	if n = r.resolve(n); isNull(n) {
		return nil
	}
	if depth > maxMergeDepth {
		r.giveUp(n.Line, "<< is nested more than %d deep, or merges itself: write the keys out", maxMergeDepth)
		return nil
	}
	if n.Kind != yaml.MappingNode {
		r.problems.add(n.Line, "%s has the wrong shape: write %s", what, shape)
		return nil
	}
	var fields, merged []field
	seen := map[string]int{}
	for entry := range slices.Chunk(n.Content, 2) {
		if entry[0].Tag == "!!merge" {
			for _, source := range items(r.resolve(entry[1])) {
				merged = append(merged, r.mapping(source, what, shape, depth+1)...)
			}
			continue
		}
		key := r.name(entry[0], "a key")
		if first, twice := seen[Key(key.text)]; twice {
			r.problems.add(key.line, "duplicate key %q, first given on line %d: join the two", key.text, first)
			continue
		}
		seen[Key(key.text)] = key.line
		fields = append(fields, field{key, entry[1]})
	}
	for _, f := range merged {
		if _, overridden := seen[Key(f.key.text)]; !overridden {
			seen[Key(f.key.text)] = f.key.line
			fields = append(fields, f)
		}
	}
	return fields
}

// items reads a lone value as a list of one.
func items(n *yaml.Node) []*yaml.Node {
	switch {
	case n.Kind == yaml.SequenceNode:
		return n.Content
	case isNull(n):
		return nil
	}
	return []*yaml.Node{n}
}

// curlyQuoted matches a name in a word processor's quotes, or its part before a comma.
var curlyQuoted = regexp.MustCompile(`^“[^”]*”?$`)

// name reads a scalar as typed.
func (r *reader) name(n *yaml.Node, what string) word {
	switch n = r.resolve(n); {
	case n.Kind != yaml.ScalarNode:
		r.problems.add(n.Line, "%s must be one piece of text: put it in quotes if it holds a colon or brackets", what)
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"):
		r.problems.add(n.Line, "YAML reads %s as a tag: put the name in quotes", n.Tag)
	case what != "description" && n.Style == 0 && curlyQuoted.MatchString(n.Value):
		r.problems.add(n.Line, "%s starts with a curly quote, which is no quote to YAML: type straight ones", n.Value)
	case what != "description" && len(n.Value) > MaxNameBytes:
		r.problems.add(n.Line, "%s is longer than %d bytes: check for a missing comma or quote", what, MaxNameBytes)
	default:
		return word{CleanName(n.Value), n.Line}
	}
	return word{line: n.Line}
}

// word reads a key's single value, which null leaves unset.
func (r *reader) word(n *yaml.Node, key string) word {
	values := items(r.resolve(n))
	if len(values) > 1 {
		r.problems.add(n.Line, "%s takes one value, not a list of %d: keep one (for several categories, name a parent of them all)", key, len(values))
	}
	if len(values) == 0 {
		return word{}
	}
	return r.name(values[0], key)
}

func (r *reader) list(n *yaml.Node, key string) []word {
	n = r.resolve(n)
	if n.Kind == yaml.ScalarNode && key != "patterns" && n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 && looksLikeList(n.Value) {
		r.problems.add(n.Line, "%s could be one name or several: write a list as [a, b], or one name in quotes", key)
		return nil
	}
	if key != "patterns" && r.runsOn(n) {
		r.problems.add(n.Line, "YAML reads these lines of %s as one name: begin each with a hyphen and a plain space", key)
		return nil
	}
	var words []word
	for _, item := range items(n) {
		if w := r.name(item, "an item of "+key); w.text != "" {
			words = append(words, w)
		}
	}
	return words
}

func looksLikeList(text string) bool { return strings.ContainsAny(strings.TrimSpace(text), ",;\n") }

// pairs reads [[a, b], [c, d]], and also lines of "- a: b".
func (r *reader) pairs(n *yaml.Node) []pair {
	var pairs []pair
	for _, item := range items(r.resolve(n)) {
		if item = r.resolve(item); isNull(item) {
			continue
		}
		if len(item.Content) != 2 {
			r.problems.add(item.Line, "a relation's seed or negative is a pair: write [[France, Paris], [Peru, Lima]], with quotes round a name that holds a comma")
			continue
		}
		p := pair{[2]string{r.name(item.Content[0], "a name").text, r.name(item.Content[1], "a name").text}, item.Line}
		if p.args[0] == "" || p.args[1] == "" {
			r.problems.add(item.Line, "half of this pair is missing: give both names")
			continue
		}
		pairs = append(pairs, p)
	}
	return pairs
}

func (r *reader) flag(n *yaml.Node, key string) bool {
	w := r.word(n, key)
	switch strings.ToLower(w.text) {
	case "true", "yes", "y", "on", "1":
		return true
	case "false", "no", "n", "off", "0", "":
	default:
		r.problems.add(w.line, "%s is %q: write true or false", key, w.text)
	}
	return false
}
