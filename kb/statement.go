package kb

import (
	"fmt"
	"slices"

	"nell/ontology"
	"nell/text"
)

// MeansIsA reports whether a predicate, as typed, is IsA.
func MeansIsA(predicate string) bool {
	return predicate == IsA || len(predicate) < 10 && slices.Contains([]string{IsA, "isa", "is_an", "rdf:type"}, ontology.Key(predicate))
}

// Statement turns clean names and a typed predicate into a fact, in the canonical
// direction of its relation and with its value respelled.
func Statement(o *ontology.Ontology, subject, predicate, object string) (fact Fact, symmetric bool, err error) {
	if MeansIsA(predicate) {
		category := o.Category(object)
		if category == nil {
			return fact, false, o.Unknown("category", object)
		}
		fact = Fact{Subject: Entity{Name: subject}, Predicate: IsA, Object: Value{Kind: KindCategory, Name: category.Name}}
		return fact, false, fact.Validate()
	}
	relation, flipped := o.Canonical(predicate)
	if relation == nil && o.Category(predicate) != nil {
		return fact, false, fmt.Errorf("%s is a category: write %q is_a %s", predicate, subject, predicate)
	}
	if relation == nil {
		return fact, false, o.Unknown("relation", predicate)
	}
	if flipped {
		subject, object = object, subject
	}
	fact = Fact{Subject: Entity{Name: subject}, Predicate: relation.Name}
	if fact.Object, err = ValueOf(relation, object); err != nil {
		return fact, false, err
	}
	return fact, relation.Symmetric, fact.Validate()
}

// ValueOf reads an object as the relation's range asks.
func ValueOf(relation *ontology.Relation, object string) (Value, error) {
	if !relation.Literal() {
		return Value{Kind: KindEntity, Name: object}, nil
	}
	value, ok := Value{Kind: KindText, Name: object}, true
	switch relation.Range {
	case ontology.Number:
		value.Kind = KindNumber
		value.Name, ok = text.ParseNumber(object)
	case ontology.Date:
		value.Kind = KindDate
		value.Name, ok = text.ParseDate(object)
	}
	if !ok {
		return value, fmt.Errorf("%s takes a %s, and %q is not a clear one: write it like 8848 m or 1959-10-05", relation.Name, relation.Range, object)
	}
	return value, nil
}
