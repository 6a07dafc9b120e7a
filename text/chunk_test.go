package text

import (
	"strings"
	"testing"
)

var brackets = [...][2]string{Proper: {"[", "]"}, Common: {"{", "}"}, Number: {"<", ">"}, Date: {"‹", "›"}}

var unmark = strings.NewReplacer("[", "", "]", "", "{", "", "}", "", "<", "", ">", "", "‹", "", "›", "", "|", "")

// mark brackets the phrases of text by kind, with a bar before a Core that is not the Start.
func mark(a *Analyzer, text string) string {
	var b strings.Builder
	at := int32(0)
	for s := range a.Sentences(text) {
		for _, p := range s.Phrases {
			start, core, end := s.Tokens[p.Start].Start, s.Tokens[p.Core].Start, s.Tokens[p.End-1].End
			b.WriteString(text[at:start] + brackets[p.Kind][0])
			if core > start {
				b.WriteString(text[start:core] + "|")
			}
			b.WriteString(text[core:end] + brackets[p.Kind][1])
			at = end
		}
	}
	return b.String() + text[at:]
}

var markedSentences = map[string][]string{
	"names stay whole": {
		"She studied at the [University of Toronto] and moved to [St. Louis].",
		"He flew from [Côte d'Ivoire] to [Rio de Janeiro].",
		"He flew from [Côte d’Ivoire] to [Newcastle upon Tyne] and [Stoke-on-Trent].",
		"[Ludwig van Beethoven] never met [John F. Kennedy] or [Ronnie O'Sullivan].",
		"The [Isle of Man] is far from the [Gulf of Mexico] and the [Democratic Republic of the Congo].",
		"[Manchester United F.C.] beat [1. FC Köln], but not the [San Francisco 49ers].",
		"He played in [Serie A] and worked for [AT&T], [eBay] and [Procter & Gamble].",
		"[New York] is large.",
		"[Great Britain] is large.",
		"[Will Smith] is tall.",
		"[Wake Island] is small.",
		"[Queen Victoria] never watched [Major League Baseball].",
		"[University of Toronto] is large.",
		"[Apollo 11] landed after [World War I].",
		"[Alexander the Great] never saw the [People's Republic of China].",
		"[Martin Luther King Jr.] visited [Prince Edward Island] and [General Motors].",
	},
	"names end": {
		"[Tony Blair] of [Britain] met the [President] of [France].",
		"It is in the [Punjab Province] of [Pakistan].",
		"They bought London-based [Acme Group] [Monday].",
		"[Paris] is [France]'s {capital}.",
		"They visited [Spain], [Portugal] and [Italy].",
		"{President} [Barack Obama] met {Mr.} [Brown] and {Prime |Minister} [Tony Blair].",
		"They signed {striker} [Wayne Rooney] by the {river} [Thames].",
	},
	"an opening capital is not trusted": {
		"In [Paris] it rained.",
		"Yesterday [Microsoft] bought it.",
		"Many [Americans] agree.",
		"{Wolves} are {mammals}.",
		"[Zlorbia] is a {country}.",
	},
	"common nouns": {
		"The {small red |fox} saw a {Japanese |football player}.",
		"He has {Parkinson's |disease}.",
		"They saw {lions}, {tigers} and other {animals}.",
		"She likes {sports} such as {boxing} and {cycling}.",
		"She is running.",
		"They grow {wheat}, {millet} and {quinoa}.",
		"It lies in {present-day Moldovan |territory}.",
	},
	"a sentence has a verb": {
		"[Turkey] borders [Greece] and has a {coast}.",
		"The [Danube] drains into the [Black Sea].",
		"The {Danube |bridges} in [Vienna] are old.",
	},
	"capitalised adjectives": {
		"She speaks [Spanish].",
		"It is taught in [English], [French] and [German].",
	},
	"numbers and dates": {
		"It is <1,200 km> long and cost <$2 billion>, or <12%> more.",
		"About <3.5 million> {people} live on <40 square miles>.",
		"He was born on ‹5 October 1959›, married in ‹May 1994› and left on ‹October 5, 2001›.",
		"It was built in ‹1633› by <2000> {workers}.",
		"[Beethoven] (‹1770›–‹1827›) missed the 1990–91 {season}.",
		"It fell in 1200 BC, or on 15 March 440 BC.",
		"They met on 5 October.",
	},
	"what is not English prose": {
		"THE COMPANY SAID IT WILL SELL ITS UNIT.",
		"Die Stadt liegt an der Elbe und ist die Hauptstadt von Sachsen.",
		"La ville est située sur la Seine, dans le nord de la France.",
		"Москва является столицей и крупнейшим городом России.",
	},
	"table cells": {"[NATO]", "[Nice]", "[Burning Man]", "[Buenos Aires]", "{red |fox}", "<1,200>", "‹1959-10-05›", "[Ciudad de la Paz]"},
}

func TestPhrases(t *testing.T) {
	for name, sentences := range markedSentences {
		t.Run(name, func(t *testing.T) {
			for _, want := range sentences {
				if got := mark(NewAnalyzer(), unmark.Replace(want)); got != want {
					t.Errorf("\n got %s\nwant %s", got, want)
				}
			}
		})
	}
}
