package classnoun

import "nell/corpus"

// Class is a noun that the text gives a name.
type Class struct {
	Noun corpus.Name
	// Weight sums the statements. A document that opens with one gives 1.
	Weight float64
	// Best is the most reliable of them.
	Best *corpus.Statement
}

// Classes lists the nouns of the statements about one name, and sums their
// weights. "A rock band" counts for "band" too, though only once in the total.
func Classes(about []corpus.Statement) (classes []Class, total float64) {
	add := func(from int, noun corpus.Name, st *corpus.Statement) {
		for i := from; i < len(classes); i++ {
			if c := &classes[i]; c.Noun == noun {
				if c.Weight += weight(st); reliability[st.Form] > reliability[c.Best.Form] {
					c.Best = st
				}
				return
			}
		}
		classes = append(classes, Class{noun, weight(st), st})
	}
	from := 0 // where the classes with the current head start
	for i := range about {
		st := &about[i]
		if i > 0 && st.Head != about[i-1].Head {
			from = len(classes)
		}
		if st.Doubtful {
			continue
		}
		total += weight(st)
		if add(from, st.Head, st); st.Noun != st.Head {
			add(from, st.Noun, st)
		}
	}
	return classes, total
}

// Heaviest returns the greatest weight of some classes, or 0.
func Heaviest(classes []Class) (weight float64) {
	for _, c := range classes {
		weight = max(weight, c.Weight)
	}
	return weight
}
