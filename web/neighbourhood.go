package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode/utf8"

	"nell/daemon"
	"nell/kb"
	"nell/ontology"
)

// A neighbourhood is drawn with the entity at the origin, the beliefs that point
// to it on the left and its own on the right, so that each reads as a sentence.
const (
	pictureWidth = 900
	rowHeight    = 24
	// branchX and leafX are the distances of relations and names from the centre.
	branchX, leafX = 165, 262
	// maxRows is the most names on one side.
	maxRows = 14
)

// picture collects an SVG in two layers.
type picture struct {
	name          string
	lines, labels strings.Builder
}

// drawNeighbourhood returns nothing for a sense without relations. It draws the present.
func (s *server) drawNeighbourhood(name string, sense daemon.Sense) template.HTML {
	var current []daemon.Neighbours
	for _, group := range sense.Relations {
		if group.Beliefs = slices.DeleteFunc(slices.Clone(group.Beliefs), func(b kb.Belief) bool { return b.Held.Past }); len(group.Beliefs) > 0 {
			current = append(current, group)
		}
	}
	if len(current) == 0 {
		return ""
	}
	var left, right []daemon.Neighbours
	if len(sense.Categories) > 0 {
		right = append(right, daemon.Neighbours{Predicate: kb.IsA, Beliefs: sense.Categories})
	}
	for _, group := range current {
		if group.Incoming {
			left = append(left, group)
		} else {
			right = append(right, group)
		}
	}
	p := picture{name: name}
	height := max(s.drawSide(&p, right, 1, 0), s.drawSide(&p, left, -1, len(right))) + rowHeight
	centre, _ := pill(0, 0, name, 9, 34)
	return template.HTML(fmt.Sprintf(
		`<svg class="graph" viewBox="%d %d %d %d" role="group" aria-label="Neighbourhood">%s%s<g class="centre">%s</g></svg>`,
		-pictureWidth/2, -height/2, pictureWidth, height, &p.lines, &p.labels, centre))
}

// drawSide shares the rows among the relations, and returns their height.
func (s *server) drawSide(p *picture, groups []daemon.Neighbours, side, firstColour int) (height int) {
	groups = groups[:min(len(groups), maxRows)]
	each := maxRows
	for rows(groups, each) > maxRows {
		each--
	}
	const gap = rowHeight / 2
	height = rows(groups, each)*rowHeight + len(groups)*gap
	top := (rowHeight + gap - height) / 2
	for i, group := range groups {
		shown := group.Beliefs[:min(each, len(group.Beliefs))]
		s.drawBranch(p, shown, side, top, colour(firstColour+i))
		top += len(shown)*rowHeight + gap
	}
	return height - gap
}

// rows is how many names are drawn, at up to each for a relation.
func rows(groups []daemon.Neighbours, each int) (n int) {
	for _, group := range groups {
		n += min(each, len(group.Beliefs))
	}
	return n
}

func (s *server) drawBranch(p *picture, beliefs []kb.Belief, side, top int, class string) {
	first, y := beliefs[0], top+(len(beliefs)-1)*rowHeight/2
	verb := "is " + ontology.Article(first.Object.Name)
	if first.Predicate != kb.IsA {
		verb = s.daemon.Ontology().Verb(first.Predicate)
	}
	label, width := pill(side*branchX, y, verb, 6, 22)
	p.labels.WriteString(`<g class="` + class + `"><a class="label" href="` + escape(predicateURL(first.Group())) + `">` + label + `</a>`)
	p.lines.WriteString(`<path class="` + class + `" d="` + curve(0, 0, side*(branchX-width/2), y))
	align := map[int]string{-1: "end", 1: "start"}[side]
	for i, b := range beliefs {
		text, href := b.Object.Name, whyURL(b.Fact)
		switch {
		case b.Subject.Name != p.name:
			text, href = b.Subject.Name, entityURL(b.Subject.Name)
		case b.Object.Kind == kb.KindEntity:
			href = entityURL(text)
		case b.Object.Kind == kb.KindCategory:
			text, href = words(text), predicateURL(text)
		}
		x, leafY := side*leafX, top+i*rowHeight
		p.lines.WriteString(curve(side*(branchX+width/2), y, x, leafY))
		fmt.Fprintf(&p.labels, `<a href="%s"><title>%s</title><circle cx="%d" cy="%d" r="3.5"/><text x="%d" y="%[4]d" dy=".35em" text-anchor="%[6]s">%s</text></a>`,
			escape(href), escape(text), x, leafY, x+side*9, align, escape(clip(text, 24)))
	}
	p.lines.WriteString(`"/>`)
	p.labels.WriteString(`</g>`)
}

// pill centres a text on a rounded box, whose width it guesses from that of an
// average letter.
func pill(x, y int, text string, letter, height int) (svg string, width int) {
	text = clip(text, 22)
	width = height + letter*utf8.RuneCountInString(text)
	return fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%d" rx="%d"/><text x="%d" y="%d" dy=".35em" text-anchor="middle">%s</text>`,
		x-width/2, y-height/2, width, height, height/2, x, y, escape(text)), width
}

func curve(x1, y1, x2, y2 int) string {
	return fmt.Sprintf("M%d %dC%d %[2]d %[3]d %[5]d %[4]d %[5]d", x1, y1, (x1+x2)/2, x2, y2)
}

func clip(text string, runes int) string {
	if utf8.RuneCountInString(text) <= runes {
		return text
	}
	return string([]rune(text)[:runes-1]) + "…"
}
