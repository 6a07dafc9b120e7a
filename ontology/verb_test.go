package ontology

import "testing"

func TestVerb(t *testing.T) {
	o, err := Parse("test.yaml", []byte(`
categories: {city: , country: , sports_team: , sport: , person: }
relations:
  city_in_country: {domain: city, range: country}
  teamPlaysSport: {domain: sports_team, range: sport}
  country_capital: {domain: country, range: city}
  country_borders_country: {domain: country, range: country}
  capital_of: {domain: city, range: country}
  born_in: {domain: person, range: city}
  died_in: {domain: person, range: city}
  located_in: {domain: city, range: country}
  has_city: {domain: country, range: city}
  address: {domain: person, range: text}
`))
	if err != nil {
		t.Fatal(err)
	}
	for relation, want := range map[string]string{
		"city_in_country": "is in", "teamPlaysSport": "plays", "country_capital": "has capital", "country_borders_country": "borders",
		"capital_of": "is capital of", "born_in": "was born in", "died_in": "died in", "located_in": "is located in",
		"has_city": "has city", "address": "has address", "removed_since": "removed since", "_": "_",
	} {
		if got := o.Verb(relation); got != want {
			t.Errorf("%s: got %q, want %q", relation, got, want)
		}
	}
	if got := Article("athlete") + Article("University") + Article("river"); got != "anaa" {
		t.Errorf("articles: %s", got)
	}
}
