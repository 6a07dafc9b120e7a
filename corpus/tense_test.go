package corpus

import (
	"fmt"
	"slices"
	"testing"
)

func TestWhenASentenceSaysARelationHeld(t *testing.T) {
	for sentence, want := range map[string]When{
		"Bonn is the capital of Germany.":                                    {Tense: Present},
		"Bonn has been the capital of Germany since 3 October 1990.":         {Present, "1990-10-03", ""},
		"Bonn is the capital of Germany until 2030.":                         {Present, "", "2030"},
		"Bonn was the capital of Germany.":                                   {Tense: Preterite},
		"Bonn was the capital of Germany from 1949 to 1990.":                 {Ended, "1949", "1990"},
		"Bonn was the capital of Germany from 794 until 1868.":               {Ended, "0794", "1868"},
		"Bonn was the capital of Germany from 1949–90.":                      {Ended, "1949", "1990"},
		"From 1949 to 1990, Bonn was the capital of Germany.":                {Ended, "1949", "1990"},
		"Until 1990, the capital of Germany was Bonn.":                       {Ended, "", "1990"},
		"Bonn served as Germany's capital between 1949 and 1990.":            {Ended, "1949", "1990"},
		"Bonn was the capital of Germany until the reunification in 1990.":   {Ended, "", "1990"},
		"Bonn was the capital of Germany until the war.":                     {Tense: Ended},
		"Bonn is the former capital of Germany.":                             {Tense: Ended},
		"We saw Bonn, the former capital of Germany.":                        {Tense: Ended},
		"We saw the former capital of Germany, Bonn.":                        {Tense: Ended},
		"Bonn was formerly the capital of Germany.":                          {Tense: Ended},
		"Bonn used to be the capital of Germany.":                            {Tense: Ended},
		"Bonn is no longer the capital of Germany.":                          {Tense: Ended},
		"Bonn became the capital of Germany in 1949.":                        {Begun, "1949", ""},
		"Bonn was founded in Germany in 1949.":                               {Tense: Event},
		"Bonn is a former mining town in Germany.":                           {Tense: Present},
		"Bonn, formerly known as Bonna, is a city in Germany.":               {Tense: Present},
		"Bonn is a city in Germany that had a mint from 1200 to 1300.":       {Tense: Present},
		"Bonn was the largest city in Germany until 1990.":                   {},
		"Bonn wanted to be the capital of Germany until 1990.":               {},
		"Bonn traded with Alsace, which was part of Germany until 1918.":     {},
		"Bonn was the first town to ever be in Germany.":                     {Tense: Event},
		"She lived in Bonn, Germany from 1949 to 1990.":                      {},
		"From 1949 to 1990 she taught in Bonn, which is a city in Germany.":  {Tense: Present},
		"Bonn was the capital of Germany from 500 to 300 BC.":                {Tense: Preterite},
		"Bonn is the largest city of Germany, with from 300 to 900 bridges.": {Tense: Present},
	} {
		s := snapshotOf(t, prose(sentence, "They visited Bonn and Germany."))
		a, b := s.Exact("Bonn"), s.Exact("Germany")
		var got []When
		for _, site := range s.uses.of(a) {
			text := s.sentence(s.mentions[site].sentence)
			if k, j := int(site-text.first), slices.IndexFunc(text.mentions, func(m mention) bool { return m.name == b }); text.lower(1) != "visited" && j >= 0 {
				got = append(got, text.when(min(k, j), max(k, j)))
			}
		}
		if !slices.Equal(got, []When{want}) {
			t.Errorf("%s\n got %v, want %v", sentence, got, want)
		}
	}
}

func TestAPhrasebookIsBlindToTense(t *testing.T) {
	book := Phrasebook{}
	book.Add("arg1 is capital of arg2", 0.9, true)
	book.Add("arg1 plays for arg2", 0.8, true)
	book.Add("arg1 is port of arg2", 0.9, false)
	for sentence, want := range map[string]float64{
		"Bonn was the capital of Germany until 1990.":         0.9,
		"Bonn has been the capital of Germany since 1990.":    0.9,
		"Bonn served as the capital of Germany until 1990.":   0.9,
		"Bonn is no longer the capital of Germany.":           0.9,
		"Bonn played for Germany from 1949 to 1990.":          0.8,
		"Bonn was the port of Germany until 1990.":            0,
		"Bonn was never the capital of Germany until 1990.":   0,
		"Bonn was the largest city of Germany until 1990.":    0,
		"Was Bonn the capital of Germany from 1949 to 1990 ?": 0,
	} {
		s := snapshotOf(t, prose(sentence, "They visited Bonn.", "They visited Germany."))
		pairs := must(s.Pairs(t.Context(), []Name{s.Exact("Bonn")}, func(n Name) bool { return n == s.Exact("Germany") }, nil))
		got := 0.0
		for _, row := range must(pairs.Recalled(t.Context(), book)) {
			got = pairs.Tellings(row, book)[0].Precision
		}
		if got != want {
			t.Error(sentence, fmt.Sprint(got), "want", want)
		}
	}
}
