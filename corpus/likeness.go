package corpus

import (
	"cmp"
	"math"
	"slices"
)

// proseDocuments returns the documents whose sentences mention a name, in order.
func (s *Snapshot) proseDocuments(name Name) (docs []int32) {
	for _, site := range s.uses.of(name) {
		if doc := s.docOf(site); len(docs) == 0 || docs[len(docs)-1] != doc {
			docs = append(docs, doc)
		}
	}
	return docs
}

// documentsOf adds those whose lists and tables do.
func (s *Snapshot) documentsOf(name Name) []int32 {
	docs, cells := s.proseDocuments(name), s.grids.byName.of(name)
	if len(cells) == 0 {
		return docs
	}
	for _, cell := range cells {
		docs = append(docs, s.docOfSite(cellSite(cell)))
	}
	slices.Sort(docs)
	return slices.Compact(docs)
}

// shared counts the documents that are in both lists.
func shared(a, b []int32) (n int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, doc := range a {
		if _, ok := slices.BinarySearch(b, doc); ok {
			n++
		}
	}
	return n
}

// companion is a name that another is mentioned with, and how telling that is.
type companion struct {
	name   Name
	weight float32
}

// companyUses is how many of a name's mentions make its company.
const companyUses = 200

// companyOf returns the names that share a sentence with one, as a unit vector
// in the order of their numbers. It leaves out the documents in skip.
func (s *Snapshot) companyOf(name Name, skip []int32) []companion {
	uses := s.uses.of(name)
	if len(skip) > 0 {
		uses = slices.DeleteFunc(slices.Clone(Spread(uses, 4*companyUses)), func(site int32) bool {
			_, ok := slices.BinarySearch(skip, s.docOf(site))
			return ok
		})
	}
	var met []Pair
	for _, site := range Spread(uses, companyUses) {
		at := s.mentions[site].sentence
		for _, m := range s.mentions[s.sentences[at].mention:s.sentences[at+1].mention] {
			if m.name != name && m.flags&literal == 0 {
				met = append(met, Pair{m.name, s.docOf(site)})
			}
		}
	}
	slices.SortFunc(met, Pair.Compare)
	var company []companion
	for _, m := range slices.Compact(met) {
		if n := len(company); n == 0 || company[n-1].name != m.Subject {
			company = append(company, companion{name: m.Subject})
		}
		company[len(company)-1].weight++
	}
	norm := 0.0
	for i := range company {
		c := &company[i]
		weight := float64(c.weight) * math.Log(float64(len(s.mentions))/float64(s.Count(c.name)))
		c.weight, norm = float32(weight), norm+weight*weight
	}
	for i := range company {
		company[i].weight /= float32(math.Sqrt(norm) + 1e-9)
	}
	return company
}

// cosine compares two companies.
func cosine(a, b []companion) (sum float64) {
	for len(a) > 0 && len(b) > 0 {
		switch cmp.Compare(a[0].name, b[0].name) {
		case -1:
			a = a[1:]
		case 1:
			b = b[1:]
		default:
			sum += float64(a[0].weight) * float64(b[0].weight)
			a, b = a[1:], b[1:]
		}
	}
	return sum
}

// definitions returns the heads of the class nouns with which documents define
// their subjects. A subject that they do not define has no entry.
func (s *Snapshot) definitions() map[Name][]Name {
	heads := map[Name][]Name{}
	for i := range s.docs {
		d := &s.docs[i]
		if !s.isProper(d.subject) || s.sentences[d.sentence].doc != int32(i) {
			continue
		}
		t := s.sentence(d.sentence)
		r := statementReader{sentence: &t, snapshot: s}
		r.read()
		for _, st := range r.found {
			if st.Name == d.subject && st.Form == Definition {
				heads[st.Name] = append(heads[st.Name], s.Head(st.Noun))
			}
		}
	}
	return heads
}

var placeWords = wordSet("in near from outside")

// morePlaceLike reports whether a short name follows "in" and the like far more
// often than a long one does, as a town's does beside that of its club.
func (s *Snapshot) morePlaceLike(short, long Name) bool {
	share := func(name Name) float64 {
		uses, n := Spread(s.uses.of(name), companyUses), 0
		for _, site := range uses {
			t := s.sentence(s.mentions[site].sentence)
			if before := int(s.mentions[site].start) - 1; placeWords[t.lower(before)] {
				n++
			}
		}
		return float64(n) / float64(max(1, len(uses)))
	}
	return share(short) > share(long)+0.15
}
