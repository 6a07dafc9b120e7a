package statement

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// MentionIndex records where a round found each name, so that another process can
// explain a missing belief. Its fields are exported for encoding/gob.
type MentionIndex struct {
	// SentenceHashes are the sorted hashes of the texts of all sentences that were read.
	SentenceHashes []uint64
	// Forms maps the key of each surface form to indexes in Names.
	Forms map[uint64][]int32
	Names []IndexedName
	// Categories has the category names, by index.
	Categories []string
}

// IndexedName is one name of a MentionIndex.
type IndexedName struct {
	// Sentences are the sorted indexes of those that mention it, also by an anaphor.
	Sentences []int32
	// ArgumentTypes are the categories in which the relation heads accept it as an argument.
	ArgumentTypes []int32
}

// BuildMentionIndex returns the index of the round's text.
func (r *Round) BuildMentionIndex() *MentionIndex {
	c := r.learner.corpus
	x := &MentionIndex{Forms: map[uint64][]int32{}, Names: make([]IndexedName, len(c.names))}
	for _, category := range r.learner.ontology.Categories {
		x.Categories = append(x.Categories, category.Name)
	}
	for i := range c.names {
		x.AddForm(c.names[i].text, int32(i))
	}
	for i := range c.sentences {
		s := &c.sentences[i]
		x.SentenceHashes = append(x.SentenceHashes, xxhash.Sum64String(s.Text))
		for _, m := range s.mentions {
			if n := &x.Names[m.name]; len(n.Sentences) == 0 || n.Sentences[len(n.Sentences)-1] != int32(i) {
				n.Sentences = append(n.Sentences, int32(i))
			}
			if m.role != anaphor {
				x.AddForm(s.getText(m.Range), m.name)
			}
		}
	}
	slices.Sort(x.SentenceHashes)
	r.addArgumentTypes(x)
	return x
}

// addArgumentTypes adds the types of the pairs that were scored, and those above minArgumentLogOdds.
func (r *Round) addArgumentTypes(x *MentionIndex) {
	addType := func(name int32, category int) {
		if n := &x.Names[name]; category >= 0 && !slices.Contains(n.ArgumentTypes, int32(category)) {
			n.ArgumentTypes = append(n.ArgumentTypes, int32(category))
		}
	}
	var categories []int
	for relation, signature := range r.learner.signatures {
		categories = append(categories, signature[:]...)
		task := &r.learner.relationTasks[relation]
		for i := range task.pairs {
			mentions := r.learner.corpus.sentences[task.pairs[i].sentence].mentions
			addType(mentions[task.pairs[i].subject].name, signature[0])
			addType(mentions[task.pairs[i].object].name, signature[1])
		}
	}
	slices.Sort(categories)
	for _, category := range slices.Compact(categories) {
		for name := int32(0); int(name) < len(x.Names) && category >= 0; name++ {
			if r.getTypeLogOdds(name, category) > minArgumentLogOdds {
				addType(name, category)
			}
		}
	}
}

// AddForm makes spelling a surface form of Names[index].
func (x *MentionIndex) AddForm(spelling string, index int32) {
	if key := uint64(computeKey(spelling)); !slices.Contains(x.Forms[key], index) {
		x.Forms[key] = append(x.Forms[key], index)
	}
}

// FindName merges the names that have spelling, or its singular, as a surface form in
// any letter case. A nil index has no names.
func (x *MentionIndex) FindName(spelling string) (merged IndexedName) {
	if x == nil {
		return merged
	}
	for _, form := range append(listSingulars(spelling), spelling) {
		for _, index := range x.Forms[uint64(computeKey(form))] {
			merged.Sentences = append(merged.Sentences, x.Names[index].Sentences...)
			merged.ArgumentTypes = append(merged.ArgumentTypes, x.Names[index].ArgumentTypes...)
		}
	}
	slices.Sort(merged.Sentences)
	merged.Sentences = slices.Compact(merged.Sentences)
	return merged
}

// CountSharedSentences returns the number of sentences that mention both names.
func (x *MentionIndex) CountSharedSentences(first, second string) (count int) {
	others := x.FindName(second).Sentences
	for _, sentence := range x.FindName(first).Sentences {
		if _, found := slices.BinarySearch(others, sentence); found {
			count++
		}
	}
	return count
}

// HasArgumentType reports whether the relation heads accept name as an argument of category.
func (x *MentionIndex) HasArgumentType(name, category string) bool {
	return x != nil && slices.Contains(x.FindName(name).ArgumentTypes, int32(slices.Index(x.Categories, category)))
}

// HasSentence reports whether a sentence with this text was read.
func (x *MentionIndex) HasSentence(text string) bool {
	if x == nil {
		return false
	}
	_, found := slices.BinarySearch(x.SentenceHashes, xxhash.Sum64String(text))
	return found
}
