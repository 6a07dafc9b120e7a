package text

import (
	"strings"
	"testing"
)

// checkParser takes "" for input that must be refused.
func checkParser(t *testing.T, parse func(string) (string, bool), cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		if got, ok := parse(in); got != want || ok != (want != "") {
			t.Errorf("%q gave %q, %v; want %q", in, got, ok, want)
		}
	}
}

func TestParseNumber(t *testing.T) {
	checkParser(t, ParseNumber, map[string]string{
		"1,200 km": "1200 km", "1200 Kilometres": "1200 km", "1\u202f200km": "1200 km", "3.5 million": "3500000",
		"$2 billion": "2000000000 $", "2 billion dollars": "2000000000 $", "£5m": "5000000 £", "5m": "5 m",
		"12%": "12 %", "12 per cent": "12 %", "−3.50 °C": "-3.5 °C", "twenty-one": "21", "three hundred": "300",
		"1,5": "1.5", "0,125": "0.125", "1.200,5": "1200.5", "1.200.000": "1200000", "12,34,567": "1234567",
		".5": "0.5", "007": "7", "-0": "0", "9007199254740993": "9007199254740993", "1.5E+06": "1500000",
		"": "", "km": "", "$": "", "1,2,3": "", "5 cats": "", "$5 km": "", "1990-91": "", "NaN": "", "1e999": "",
	})
}

func TestParseDate(t *testing.T) {
	checkParser(t, ParseDate, map[string]string{
		"October 5, 1959": "1959-10-05", "5 October 1959": "1959-10-05", "Monday, the 5th of Oct. 1959": "1959-10-05",
		"05-OCT-1959": "1959-10-05", "1959/10/5": "1959-10-05", "1959-10-05T12:00:00Z": "1959-10-05",
		"May 1994": "1994-05", "1994-05": "1994-05", "05/1994": "1994-05", "1633": "1633", "AD 800": "0800",
		"13/02/2024": "2024-02-13", "02/13/2024": "2024-02-13", "2.2.2024": "2024-02-02", "29 February 2024": "2024-02-29",
		"01/02/2024": "", "29 February 2023": "", "5 October": "", "5 Oct 59": "", "1200 BC": "", "-1200": "",
		"1994-13": "", "3.1415": "", ".125": "", "": "",
	})
}

func FuzzCanonicalFormsAreStable(f *testing.F) {
	for _, s := range []string{"$1,200.50", "-3 °F", "5 October 959", "May 1994", "É ß"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for _, parse := range []func(string) (string, bool){ParseNumber, ParseDate} {
			if once, ok := parse(s); ok && len(once) <= maxValueBytes {
				if twice, _ := parse(once); twice != once {
					t.Errorf("%q gave %q, which gave %q", s, once, twice)
				}
			}
		}
	})
}

func TestEveryUnitReadsBack(t *testing.T) {
	for spelling, unit := range units {
		checkParser(t, ParseNumber, map[string]string{"2 " + spelling: "2 " + unit, "2 " + unit: "2 " + unit})
	}
}

func TestSingulars(t *testing.T) {
	for plural, want := range map[string]string{
		"wolves": "wolf wolve", "geese": "goose", "cacti": "cactus", "cities": "city citie", "pies": "pie",
		"horses": "horse hors horsis", "viruses": "virus viruse", "knives": "knife", "caves": "cave caf cafe",
		"foxes": "fox foxe foxis", "women": "woman", "larvae": "larva", "emus": "emu", "cats": "cat",
		"species": "", "glass": "", "paris": "", "virus": "", "specimen": "", "cat": "", "s": "", "": "",
	} {
		if got := strings.Join(Singulars(plural), " "); got != want {
			t.Errorf("Singulars(%q) = %q, want %q", plural, got, want)
		}
	}
}

func TestFold(t *testing.T) {
	for in, want := range map[string]string{
		" Côte\u00a0 d’Ivoire\n": "cote d'ivoire", "Co\u0302te": "cote", "ŁÓDŹ": "lodz", "Straße": "strasse", "“ﬁn”": `"fin"`,
	} {
		if got := Fold(in); got != want {
			t.Errorf("Fold(%q) = %q, want %q", in, got, want)
		}
	}
}
