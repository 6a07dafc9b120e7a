package document

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"nell/extractor"
)

// Property is what a relation is called in Wikidata. Either part may be empty.
type Property struct{ ID, Name string }

// UnmarshalJSON reads "country" or ["P17", "country"].
func (p *Property) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &p.Name) == nil {
		return nil
	}
	var both []string
	if json.Unmarshal(data, &both) != nil || len(both) != 2 {
		return fmt.Errorf("%.40s is neither a name nor an id and a name", data)
	}
	p.ID, p.Name = both[0], both[1]
	return nil
}

// ReadNames reads a JSON object from each relation's label to its Property, such
// as DocRED's rel_info.json. The file may be gzipped.
func ReadNames(path string) (names map[string]Property, err error) {
	data, err := extractor.ReadText(path)
	if err == nil {
		err = json.Unmarshal(data, &names)
	}
	if err != nil {
		return nil, fmt.Errorf(`read %s, which must be JSON such as {"P17": "country", "WORKPLACE": ["P108", "employer"]}: %w`, path, err)
	}
	return names, nil
}

var wikidataID = regexp.MustCompile(`^[Pp][0-9]+$`)

// propertyOf finds a relation among the names, in any letter case.
func propertyOf(relation string, names map[string]Property) Property {
	p, ok := names[relation]
	if !ok {
		if p, ok = names[strings.ToUpper(relation)]; !ok {
			p = names[strings.ToLower(relation)]
		}
	}
	if p.ID == "" && wikidataID.MatchString(relation) {
		p.ID = strings.ToUpper(relation)
	}
	return p
}
