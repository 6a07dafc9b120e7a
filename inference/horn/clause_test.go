package horn

import (
	"testing"

	"nell/kb"
)

var keys = []string{
	`plays_sport(x, y) <- plays_for(x, z), team_plays_sport(z, y), is_a(x, "athlete")`,
	`plays_sport(x, "basketball") <- in_league(x, "N\"B), A <- ")`,
	`/film/genre(s)(x, y) <- "flows, (slowly) through"(z, x), concept:in(z, y)`,
}

func TestKeysReadBack(t *testing.T) {
	for _, key := range keys {
		if c, err := Parse(key); err != nil || c.String() != key {
			t.Errorf("%s became %v, %v", key, c, err)
		}
	}
	for _, key := range []string{"", "r(x, y)", "r(x, y) <- ", "r(x, y), s(x, y)", "r(x, y) <- s(x, y) <- t(x, y)", "r(x, y) <- s(x, y) junk"} {
		if c, err := Parse(key); err == nil {
			t.Errorf("%q was read as %v", key, c)
		}
	}
}

func TestWords(t *testing.T) {
	c, _ := Parse(`in_country(x, "France") <- "arg1 flows through arg2"(x, "Lyon")`)
	if got, want := c.Words(kb.Fact.String), "If the text has “X flows through Lyon”, then X in_country France."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, key := range keys {
		f.Add(key)
	}
	f.Fuzz(func(t *testing.T, key string) {
		if c, err := Parse(key); err == nil && c.Words(kb.Fact.String) == "" {
			t.Errorf("%q has no words", key)
		}
	})
}
