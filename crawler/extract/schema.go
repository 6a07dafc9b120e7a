package extract

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"nell/corpus"
)

// item is a schema.org thing, in the shape that JSON-LD gives it.
type item = map[string]any

var camelHump = regexp.MustCompile(`([a-z])([A-Z])|([A-Z])([A-Z][a-z])`)

// addSchema adds the schema.org properties of the page's subject as fields, from
// JSON-LD and microdata. Those of other things, such as the publisher, are left out.
func (p *Page) addSchema(d *corpus.Document) {
	var items []item
	for _, script := range p.linkedData {
		var data any
		if json.Unmarshal([]byte(script), &data) == nil {
			items = appendItems(items, data)
		}
	}
	items = appendMicrodata(items, p.tree.Get(0), nil)
	for _, it := range items {
		if published, ok := it["datePublished"].(string); ok && d.Date.IsZero() && it["headline"] != nil {
			d.Date = ParseDate(published)
		}
		names := propertyValues(it["name"])
		if len(names) == 0 || it["headline"] != nil || !strings.EqualFold(names[0], d.Title) && !strings.HasPrefix(d.Title, names[0]+" (") {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(it)) {
			if key == "name" || key == "@context" || key == "@id" || key == "description" {
				continue
			}
			f := corpus.Field{Label: asWords(strings.TrimPrefix(key, "@")), Value: strings.Join(propertyValues(it[key]), "\n")}
			if key == "@type" {
				f.Value = asWords(f.Value)
			}
			if f.Value != "" && !slices.ContainsFunc(d.Fields, func(o corpus.Field) bool { return o.Value == f.Value }) {
				d.Fields = append(d.Fields, f)
			}
		}
		return
	}
}

func asWords(camel string) string {
	return strings.ToLower(camelHump.ReplaceAllString(camel, "$1$3 $2$4"))
}

func appendItems(items []item, data any) []item {
	switch v := data.(type) {
	case []any:
		for _, element := range v {
			items = appendItems(items, element)
		}
	case item:
		items = appendItems(appendItems(append(items, v), v["@graph"]), v["mainEntity"])
	}
	return items
}

// appendMicrodata appends the top-level items under n, and gives scope its properties.
func appendMicrodata(items []item, n *html.Node, scope item) []item {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		inner, property := scope, attribute(c, "itemprop")
		var value any
		if kind := attribute(c, "itemtype"); kind != "" {
			inner = item{"@type": kind[strings.LastIndexByte(kind, '/')+1:]}
			if value = inner; property == "" {
				items = append(items, inner)
			}
		} else if property != "" && scope != nil {
			value = cmp.Or(attribute(c, "content"), attribute(c, "datetime"), goquery.NewDocumentFromNode(c).Text())
		}
		if property != "" && scope != nil {
			values, _ := scope[property].([]any)
			scope[property] = append(values, value)
		}
		items = appendMicrodata(items, c, inner)
	}
	return items
}

// propertyValues returns a property's short texts, and the names of its things.
func propertyValues(value any) (texts []string) {
	switch v := value.(type) {
	case string:
		if v = oneLine(html.UnescapeString(v)); v != "" && wordCount(v) <= maxItemWords && !strings.Contains(v, "://") && v[0] != '/' {
			return []string{v}
		}
	case float64:
		number, _ := json.Marshal(v) // it came from JSON, so it is finite
		return []string{string(number)}
	case item:
		return propertyValues(v["name"])
	case []any:
		for _, element := range v {
			texts = append(texts, propertyValues(element)...)
		}
	}
	return texts
}
