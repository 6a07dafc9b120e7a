package importer

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nell/internal/records"
)

// turtleParser reads RDF 1.1 Turtle, and so N-Triples. It also reads N-Quads,
// whose graphs it ignores.
type turtleParser struct {
	*graph
	rest     string
	base     string
	prefixes map[string]string
}

func parseTurtle(g *graph, text []byte) {
	p := &turtleParser{graph: g, rest: string(text), prefixes: map[string]string{}}
	lines := records.LineCounter{Text: text}
	g.line = func() int { return lines.At(len(text) - len(p.rest)) }
	for p.peek(); p.rest != ""; p.peek() {
		p.statement()
	}
}

// peek skips white space and comments, and returns the next byte, or 0 at the end.
func (p *turtleParser) peek() byte {
	for p.rest = strings.TrimLeft(p.rest, " \t\r\n"); strings.HasPrefix(p.rest, "#"); p.rest = strings.TrimLeft(p.rest, " \t\r\n") {
		end := strings.IndexAny(p.rest, "\r\n")
		if end < 0 {
			end = len(p.rest)
		}
		p.rest = p.rest[end:]
	}
	if p.rest == "" {
		return 0
	}
	return p.rest[0]
}

func (p *turtleParser) take(token string) (found bool) {
	p.peek()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *turtleParser) expect(token string) {
	if !p.take(token) {
		p.expected(strconv.Quote(token))
	}
}

func (p *turtleParser) expected(what string) {
	if p.rest == "" {
		p.fail("not valid Turtle: the file ends where %s should be", what)
	}
	line, _, _ := strings.Cut(p.rest, "\n")
	p.fail("not valid Turtle: found %.30q where %s should be", line, what)
}

func (p *turtleParser) statement() {
	start := p.rest
	atSign := p.take("@")
	switch keyword := strings.ToLower(p.word()); keyword {
	case "prefix":
		name, ok := strings.CutSuffix(p.word(), ":")
		if !ok {
			p.expected("a prefix and its colon")
		}
		p.prefixes[name] = p.reference()
	case "base":
		p.base = p.reference()
	default:
		p.rest = start
		p.sentence()
		atSign = true
	}
	if atSign {
		p.expect(".")
	}
}

func (p *turtleParser) sentence() {
	bracketed := p.peek() == '['
	subject := p.object()
	if subject.kind == literalNode {
		p.fail("not valid Turtle: a literal cannot be a subject")
	}
	if bracketed && p.peek() == '.' {
		return
	}
	if p.properties(subject); p.peek() == '<' || p.peek() == '_' {
		p.object() // the graph of a quad
	}
}

func (p *turtleParser) properties(subject node) {
	for {
		predicate := p.verb()
		for more := true; more; more = p.take(",") {
			p.emit(subject, predicate, p.object())
		}
		more := false
		for p.take(";") {
			more = true
		}
		if next := p.peek(); !more || next == '.' || next == ']' {
			return
		}
	}
}

func (p *turtleParser) verb() string {
	start := p.rest
	if p.word() == "a" {
		return rdfNS + "type"
	}
	p.rest = start
	return p.iri()
}

var turtleNumber = regexp.MustCompile(`^[+-]?((\d+\.?\d*|\.\d+)[eE][+-]?\d+|\d*\.\d+|\d+)`)

func (p *turtleParser) object() node {
	defer p.nest()()
	switch next := p.peek(); {
	case p.take("["):
		blank := p.blank()
		if p.peek() != ']' {
			p.properties(blank)
		}
		p.expect("]")
		return blank
	case p.take("("):
		var items []node
		for !p.take(")") {
			items = append(items, p.object())
		}
		return p.list(items)
	case p.take("_:"):
		return node{kind: blankNode, value: p.word()}
	case next == '"' || next == '\'':
		return p.literal()
	case strings.IndexByte("+-.0123456789", next) >= 0:
		number := turtleNumber.FindString(p.rest[:min(len(p.rest), 1000)])
		if number == "" {
			p.expected("a name or a value")
		}
		p.rest = p.rest[len(number):]
		return node{literalNode, number, xsdNS + "decimal"}
	}
	start := p.rest
	if word := p.word(); word == "true" || word == "false" {
		return node{literalNode, word, xsdNS + "boolean"}
	}
	p.rest = start
	return iri(p.iri())
}

// word reads a keyword, a prefixed name or a label, with its backslashes.
func (p *turtleParser) word() string {
	p.peek()
	end := 0 // a word may hold full stops, but not end in one
	for i := 0; i < len(p.rest); {
		r, size := utf8.DecodeRuneInString(p.rest[i:])
		if r == '\\' && i+1 < len(p.rest) {
			size = 2
		} else if r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:%", r) {
			break
		}
		if i += size; r != '.' {
			end = i
		}
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}

func (p *turtleParser) iri() string {
	if p.peek() == '<' {
		return p.reference()
	}
	start := p.rest
	prefix, local, ok := strings.Cut(p.word(), ":")
	namespace, declared := p.prefixes[prefix]
	if !ok {
		p.rest = start
		p.expected("a name or a value")
	} else if !declared {
		p.fail("the prefix %s: is not declared: add a line @prefix %[1]s: <IRI> .", prefix)
	}
	return p.join(namespace, strings.ReplaceAll(local, `\`, ""))
}

func (p *turtleParser) reference() string {
	p.expect("<")
	if strings.HasPrefix(p.rest, "<") {
		p.fail("quoted triples (RDF-star) cannot be imported: remove them")
	}
	return p.resolve(p.base, p.until(">", false))
}

func (p *turtleParser) literal() node {
	quote := p.rest[:1]
	if long := strings.Repeat(quote, 3); strings.HasPrefix(p.rest, long) {
		quote = long
	}
	p.rest = p.rest[len(quote):]
	literal := node{kind: literalNode, value: p.until(quote, len(quote) == 3)}
	if p.take("@") {
		end := strings.IndexFunc(p.rest, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		literal.tag, p.rest = "@"+p.rest[:max(0, end)], p.rest[max(0, end):]
	} else if p.take("^^") {
		literal.tag = p.iri()
	}
	return literal
}

// until reads text with escapes, up to and past its closing mark.
func (p *turtleParser) until(closing string, multiline bool) string {
	var unescaped []byte
	from := 0
	for i := 0; i < len(p.rest) && (multiline || p.rest[i] != '\n'); {
		switch {
		case p.rest[i] == '\\':
			r, size := p.escape(p.rest[i:])
			unescaped = utf8.AppendRune(append(unescaped, p.rest[from:i]...), r)
			i += size
			from = i
		case p.rest[i] == closing[0] && strings.HasPrefix(p.rest[i:], closing):
			text := string(unescaped) + p.rest[from:i]
			p.rest = p.rest[i+len(closing):]
			return text
		default:
			i++
		}
	}
	p.fail("not valid Turtle: the closing %s is missing", closing)
	return ""
}

func (p *turtleParser) escape(s string) (r rune, size int) {
	if strings.HasPrefix(s, `\'`) {
		return '\'', 2
	}
	r, _, tail, err := strconv.UnquoteChar(s, '"')
	if err != nil || !strings.Contains(`tbnrf"\uU`, s[1:2]) {
		p.fail("not valid Turtle: %.6s is not an escape; write a backslash twice", s)
	}
	return r, len(s) - len(tail)
}
