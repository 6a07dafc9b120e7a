package ontology

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// rewrite returns data changed to say what root says. The YAML encoder keeps
// comments but not blank lines, wrapping or spacing, so it gets only the keys
// that changed, and the other lines are copied. A layout that cannot be cut by
// lines, such as JSON, is encoded whole.
func rewrite(data []byte, root *yaml.Node) ([]byte, error) {
	const bom = "\uFEFF"
	text, hasBOM := strings.CutPrefix(string(data), bom)
	s := splicer{lines: slices.Collect(strings.Lines(text)), newline: "\n"}
	if strings.Contains(text, "\r\n") {
		s.newline = "\r\n"
	}
	if hasBOM {
		s.out.WriteString(bom)
	}
	old := &yaml.Node{Kind: yaml.MappingNode}
	doc := lenient().document(data)
	if doc != nil {
		old = doc.Content[0]
	}
	if sameNode(old, root) {
		return data, nil
	}
	if old.Style&yaml.FlowStyle == 0 {
		s.mapping(old, root, len(s.lines))
		s.copyTo(len(s.lines))
		if spliced := lenient().document(s.out.Bytes()); s.err == nil && spliced != nil && sameNode(spliced.Content[0], root) {
			return s.out.Bytes(), nil
		}
	}
	doc = cmp.Or(doc, &yaml.Node{Kind: yaml.DocumentNode})
	doc.Content = []*yaml.Node{root}
	return encode(doc)
}

func encode(n *yaml.Node) ([]byte, error) {
	spellNulls(n, false)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(n); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

// spellNulls writes out the values that are missing within brackets, as in {a, b: }.
// The encoder would make them empty strings.
func spellNulls(n *yaml.Node, inBrackets bool) {
	if inBrackets && isNull(n) && n.Value == "" {
		n.Value = "~"
	}
	for _, part := range n.Content {
		spellNulls(part, inBrackets || n.Style&yaml.FlowStyle != 0)
	}
}

// sameNode ignores comments and style.
func sameNode(a, b *yaml.Node) bool {
	if len(a.Content)+len(b.Content) == 0 && a.Value == "" && b.Value == "" {
		return true // null and {} both say nothing
	}
	return a.Kind == b.Kind && a.Value == b.Value && a.Anchor == b.Anchor && slices.EqualFunc(a.Content, b.Content, sameNode)
}

// splicer copies lines, from next on, and writes encoded keys between them.
type splicer struct {
	lines   []string
	next    int
	newline string
	out     bytes.Buffer
	err     error
}

func (s *splicer) copyTo(end int) {
	for ; s.next < min(end, len(s.lines)); s.next++ {
		s.out.WriteString(s.lines[s.next])
		if !strings.HasSuffix(s.lines[s.next], "\n") {
			s.out.WriteString(s.newline)
		}
	}
}

// mapping turns the block mapping old, which stops before line end, into edited.
func (s *splicer) mapping(old, edited *yaml.Node, end int) {
	unwritten, indent := map[string]int{}, 0
	for at := 0; at < len(edited.Content); at += 2 {
		unwritten[edited.Content[at].Value] = at
	}
	for at := 0; at < len(old.Content); at += 2 {
		key, value, stop := old.Content[at], old.Content[at+1], end
		if at+2 < len(old.Content) {
			stop = old.Content[at+2].Line - 1
		}
		indent = key.Column - 1
		place, kept := unwritten[key.Value]
		delete(unwritten, key.Value)
		if kept && sameNode(value, edited.Content[place+1]) {
			continue
		}
		if kept && isBlockMapping(value) && isBlockMapping(edited.Content[place+1]) && value.Anchor == edited.Content[place+1].Anchor {
			s.mapping(value, edited.Content[place+1], stop)
			continue
		}
		s.copyTo(key.Line - 1)
		s.next = s.beforeComments(stop, MaxBytes)
		if kept {
			s.field(edited.Content[place], edited.Content[place+1], indent, s.commentsBetween(s.next, stop))
		}
	}
	if len(old.Content) == 0 {
		s.copyTo(end)
	}
	s.copyTo(s.beforeComments(end, indent))
	for field := range slices.Chunk(edited.Content, 2) {
		if _, isNew := unwritten[field[0].Value]; isNew {
			s.field(field[0], field[1], indent, nil)
		}
	}
}

func isBlockMapping(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle == 0 && len(n.Content) > 0
}

// beforeComments steps back from line end over blank lines, and over comments
// that are indented by less than indent.
func (s *splicer) beforeComments(end, indent int) int {
	for end = min(end, len(s.lines)); end > s.next; end-- {
		line := s.lines[end-1]
		if content := strings.TrimSpace(line); content != "" && (content[0] != '#' || strings.IndexByte(line, '#') >= indent) {
			break
		}
	}
	return end
}

func (s *splicer) commentsBetween(start, end int) (comments []string) {
	for i := start; i < min(end, len(s.lines)); i++ {
		comments = append(comments, strings.TrimSpace(s.lines[i]))
	}
	return comments
}

// field encodes a key and its value, less the comments above it and those in
// following, which are copied with their lines.
func (s *splicer) field(key, value *yaml.Node, indent int, following []string) {
	bare := *key
	bare.HeadComment, bare.FootComment = "", ""
	body := *value
	if isBlockMapping(value) && body.LineComment != "" {
		bare.LineComment, body.LineComment = body.LineComment, ""
	}
	text, err := encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{&bare, &body}})
	s.err = cmp.Or(s.err, err)
	for line := range strings.Lines(string(text)) {
		if content := strings.TrimSpace(line); content != "" && !slices.Contains(following, content) {
			s.out.WriteString(strings.Repeat(" ", indent) + strings.TrimSuffix(line, "\n") + s.newline)
		}
	}
}
