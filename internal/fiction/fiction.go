// Package fiction writes a gazetteer of an invented world, of any size, for the
// tests and benchmarks of the daemon. Country n has the capital City(n) and the
// river River(n). It is easy to learn from, so it says nothing about quality.
package fiction

import (
	"fmt"
	"strings"
)

// Seeds is how many countries, from 0 up, the ontology knows.
const Seeds = 10

// name spells a number below 4,096 in three syllables, and higher ones in more.
func name(n int, ending string) string {
	syllables := strings.Fields("ba dor fen gal ka lim mo nur pel ra sen tor ul va wes zan")
	word := ""
	for rest := n/4096*4096 + n*1237%4096; rest > 0 || len(word) < 6; rest /= len(syllables) {
		word += syllables[rest%len(syllables)]
	}
	return strings.ToUpper(word[:1]) + word[1:] + ending
}

// Country names country n.
func Country(n int) string { return name(n, "ia") }

// City names its capital.
func City(n int) string { return name(n+1000, "burg") }

// River names its river.
func River(n int) string { return name(n+2000, "ne") }

// Ontology declares country, city, river and country_capital.
func Ontology() []byte {
	list := func(of func(int) string) string {
		seeds := make([]string, Seeds)
		for n := range seeds {
			seeds[n] = of(n)
		}
		return "[" + strings.Join(seeds, ", ") + "]"
	}
	pair := func(n int) string { return "[" + Country(n) + ", " + City(n) + "]" }
	return fmt.Appendf(nil, `categories:
  country:
    seeds: %s
  city:
    seeds: %s
  river:
    seeds: %s
relations:
  country_capital:
    domain: country
    range: city
    functional: true
    seeds: %s
`, list(Country), list(City), list(River), list(pair))
}

// Text is an article on country n, one paragraph a line. It mentions no other
// invented place but seeds. Each edition differs in one sentence.
func Text(n, edition int) string {
	a, b := (n+1)%Seeds, (n+3+n/Seeds%5)%Seeds
	return strings.NewReplacer(
		"$C", Country(n), "$T", City(n), "$R", River(n),
		"$1", Country(a), "$2", Country(b), "$3", City(a), "$4", City(b), "$5", River(a), "$6", River(b),
		"$N", fmt.Sprint(1000+edition),
	).Replace(`$C is a country in the north. The capital of $C is $T. The president of $C spoke to the army.
Countries such as $C, $1 and $2 signed the treaty. The government of $C raised taxes.
$T is a city on the coast. $T is the capital of $C. The mayor of $T opened a school.
Cities such as $T, $3 and $4 have trams. She walked the streets of $T at night.
The $R is a river in the hills. Rivers such as the $R, the $5 and the $6 flood in spring.
They built a bridge over the $R. Reeds grow on the banks of the $R.
The last census counted $N farms in $C.
`)
}
