package ontology

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"
)

// entry sets the keys of one declaration, section.Content[at]. Each method
// leaves the YAML alone unless the value differs from the old one.
type entry struct {
	editor  *Editor
	section *yaml.Node
	at      int
}

func (e entry) word(key, old, value string) {
	if value = CleanName(value); value == "" && old != "" {
		e.set(key, nil)
	} else if value != old {
		e.set(key, scalar(value))
	}
}

func (e entry) flag(key string, old, value bool) {
	if value && !old {
		e.set(key, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: "true"})
	} else if old && !value {
		e.set(key, nil)
	}
}

func (e entry) names(predicate string, old, names []string) {
	if len(old) > 0 || !slices.Equal(cleanNames(names), []string{defaultName(predicate)}) {
		e.list("names", old, names)
	}
}

func (e entry) list(key string, old, values []string) {
	switch values = cleanNames(values); {
	case slices.Equal(old, values):
	case key == "parent" && len(values) == 1 && Identifier(values[0]) == values[0] && len(old) <= 1:
		e.set(key, quotedIfList(scalar(values[0])))
	default:
		setItems(e, key, values, scalar, func(n *yaml.Node) string { return lenient().name(n, key).text })
	}
}

func (e entry) pairs(key string, old, values [][2]string) {
	if values = cleanPairs(values); slices.Equal(old, values) {
		return
	}
	setItems(e, key, values, func(p [2]string) *yaml.Node { return flowList(scalar(p[0]), scalar(p[1])) },
		func(n *yaml.Node) (args [2]string) {
			if pairs := lenient().pairs(flowList(n)); len(pairs) == 1 {
				args = pairs[0].args
			}
			return args
		})
}

// setItems sets a list, reusing the nodes of items that stay, with their comments.
func setItems[T comparable](e entry, key string, values []T, write func(T) *yaml.Node, read func(*yaml.Node) T) {
	if len(values) == 0 {
		e.set(key, nil)
		return
	}
	list, existing := flowList(), map[T]*yaml.Node{}
	mapping := e.editor.own(e.section, e.at)
	if at := find(mapping, key); at >= 0 && mapping.Content[at+1].Kind == yaml.SequenceNode {
		old := mapping.Content[at+1]
		list.Style = old.Style
		for _, item := range old.Content {
			existing[read(item)] = item
		}
	}
	for _, value := range values {
		item := existing[value]
		if item == nil {
			item = write(value)
		}
		list.Content = append(list.Content, item)
	}
	e.set(key, list)
}

// set replaces a key's value; nil removes the key.
func (e entry) set(key string, value *yaml.Node) {
	mapping := e.editor.own(e.section, e.at)
	if value == nil && find(mapping, "<<") >= 0 {
		value = flowList() // or the merged value would show through
	}
	at := find(mapping, key)
	if at < 0 {
		if value != nil {
			appendField(mapping, key, value)
		}
		return
	}
	old := mapping.Content[at+1]
	e.editor.release(old)
	if value == nil {
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
		return
	}
	value.LineComment = old.LineComment
	mapping.Content[at+1] = value
}

// child returns the mapping under a key, which it adds if need be.
func (e *Editor) child(mapping *yaml.Node, key string) *yaml.Node {
	if find(mapping, key) < 0 {
		appendField(mapping, key, &yaml.Node{Kind: yaml.MappingNode})
	}
	return e.own(mapping, find(mapping, key)+1)
}

// own makes parent.Content[at] a mapping whose changes no alias shares.
func (e *Editor) own(parent *yaml.Node, at int) *yaml.Node {
	n := parent.Content[at]
	switch {
	case n.Kind == yaml.AliasNode:
		n = copyOf(n.Alias)
	case n.Anchor != "":
		e.expand(e.root, n)
		n.Anchor = ""
	}
	if isNull(n) {
		n = &yaml.Node{Kind: yaml.MappingNode, LineComment: n.LineComment}
	}
	parent.Content[at] = n
	return n
}

// release gives copies to the aliases of a node that is about to go, and of its parts.
func (e *Editor) release(n *yaml.Node) {
	if n.Anchor != "" {
		e.expand(e.root, n)
	}
	for _, part := range n.Content {
		e.release(part)
	}
}

func (e *Editor) expand(within, anchored *yaml.Node) {
	for i, n := range within.Content {
		if n.Alias == anchored {
			within.Content[i] = copyOf(anchored)
		} else if n != anchored {
			e.expand(n, anchored)
		}
	}
}

// copyOf copies a node without its anchors and comments.
func copyOf(n *yaml.Node) *yaml.Node {
	c := &yaml.Node{Kind: n.Kind, Style: n.Style, Tag: n.Tag, Value: n.Value, Alias: n.Alias}
	for _, part := range n.Content {
		c.Content = append(c.Content, copyOf(part))
	}
	return c
}

// find returns the place of a key in a mapping's Content, or -1.
func find(mapping *yaml.Node, key string) int {
	for at := 0; at < len(mapping.Content); at += 2 {
		if Key(mapping.Content[at].Value) == key {
			return at
		}
	}
	return -1
}

func appendField(mapping *yaml.Node, key string, value *yaml.Node) {
	if len(mapping.Content) == 0 {
		mapping.Style = 0 // {} was only a way to write nothing
	}
	mapping.Content = append(mapping.Content, scalar(key), value)
}

func scalar(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if _, err := strconv.Atoi(text); err == nil {
		n.Tag = "" // a year needs no quotes, since every scalar is read as typed
	} else if text == "<<" || curlyQuoted.MatchString(text) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func quotedIfList(n *yaml.Node) *yaml.Node {
	if looksLikeList(n.Value) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func flowList(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: items}
}
