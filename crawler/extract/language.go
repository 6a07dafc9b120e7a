package extract

import (
	"strings"
	"unicode"

	"nell/corpus"
)

// languageSample is how many bytes are looked at, in each of three places.
const languageSample = 600

// functionWords maps the commonest words of English to 1, and those of other
// languages in Latin script to -1. Words that serve both are left out.
var functionWords = func() map[string]int {
	words := map[string]int{}
	for w := range strings.FieldsSeq(`the of and to is that with for it are this by from at or be have has you
		not which its were they he she his her their your we can will been but on`) {
		words[w] = 1
	}
	for w := range strings.FieldsSeq(`der die das und ist nicht von mit den ein eine im zu auf für sich dem des wird sie
		le la les et est une du dans que qui pour sur au avec pas de en un el los las y es por con una para del se su
		il di che della per è sono gli não uma em os com da é het een van zijn voor niet op och att är som på av og er
		til af ikke w z się na nie jest że je ve bir bu için ile yang dan untuk dengan ja ei että oli az és egy hogy
		și în cu este và của là có`) {
		words[w] = -1
	}
	return words
}()

// isForeign reports whether a document is in another language than English. It
// takes evidence to say so: a list of names has no language. What the text
// shows outranks what is declared, which is often a template's default.
func isForeign(d *corpus.Document, declared string) bool {
	var english, foreign, latin, other int
	count := func(s string) {
		for _, r := range s {
			if r < 0x250 && unicode.IsLetter(r) {
				latin++
			} else if unicode.IsLetter(r) {
				other++
			}
		}
		for w := range strings.FieldsSeq(s) {
			if len(w) > 6 {
				continue
			}
			if side := functionWords[w]; side > 0 {
				english++
			} else if side < 0 {
				foreign++
			}
		}
	}
	step := max(languageSample, len(d.Text)/3)
	for at := 0; at < len(d.Text); at += step {
		count(d.Text[at:min(len(d.Text), at+languageSample)])
		if english >= 12 && foreign*4 < english {
			return false
		}
	}
	// Lists in English are often of foreign names, so they count only for want of prose.
	if english < 3 && len(d.Text) < languageSample {
		count(d.Title)
		for _, l := range d.Lists[:min(len(d.Lists), 20)] {
			count(strings.Join(l.Items[:min(len(l.Items), 10)], " "))
		}
	}
	switch {
	case other > latin, foreign >= 3 && foreign > 2*english && (len(d.Text) >= 40 || foreign >= 8):
		return true
	case english >= 5 && english > foreign:
		return false
	}
	primary, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(declared, "_", "-")), "-")
	return len(primary) == 2 && primary != "en"
}
