package web

import (
	"cmp"
	"html/template"
	"slices"
	"strings"
)

// sections head the menu's places from 0, 100 and 200 on.
var sections = []string{"Browse", "Train", "Data"}

type menuItem struct {
	needed      role
	place       int
	title, path string
}

// link adds a page to the menu, which is in the order of place.
func (s *server) link(needed role, place int, title, path string) {
	s.menu = append(s.menu, menuItem{needed, place, title, path})
	slices.SortFunc(s.menu, func(x, y menuItem) int { return cmp.Compare(x.place, y.place) })
}

func (s *server) menuMarkup(granted role, path string) template.HTML {
	var out strings.Builder
	section, current := "", strings.Replace(path, "/predicate", "/ontology", 1)+"/"
	for _, item := range s.menu {
		if item.needed > granted {
			continue
		}
		if section != sections[item.place/100] {
			section = sections[item.place/100]
			out.WriteString("<span>" + section + "</span>")
		}
		if out.WriteString(`<a href="` + item.path + `"`); strings.HasPrefix(current, item.path+"/") {
			out.WriteString(` aria-current="page"`)
		}
		out.WriteString(">" + escape(item.title) + "</a>")
	}
	return template.HTML(out.String())
}
