package text

import "strings"

// pairs reads "plural:singular" entries. An empty singular means "not a plural".
func pairs(list string) map[string]string {
	m := map[string]string{}
	for entry := range strings.FieldsSeq(list) {
		plural, singular, _ := strings.Cut(entry, ":")
		m[plural] = singular
	}
	return m
}

var irregularPlurals = pairs(`men:man geese:goose mice:mouse lice:louse feet:foot teeth:tooth oxen:ox
	children:child people:person dice:die quizzes:quiz genera:genus corpora:corpus
	cacti:cactus fungi:fungus nuclei:nucleus radii:radius alumni:alumnus stimuli:stimulus foci:focus loci:locus
	bacilli:bacillus octopi:octopus hippopotami:hippopotamus syllabi:syllabus termini:terminus papyri:papyrus
	bacteria:bacterium strata:stratum curricula:curriculum spectra:spectrum millennia:millennium ova:ovum
	phyla:phylum stadia:stadium criteria:criterion phenomena:phenomenon taxa:taxon mitochondria:mitochondrion
	indices:index vertices:vertex matrices:matrix appendices:appendix codices:codex helices:helix
	crises:crisis oases:oasis theses:thesis hypotheses:hypothesis diagnoses:diagnosis analyses:analysis
	skis:ski taxis:taxi kiwis:kiwi safaris:safari rabbis:rabbi okapis:okapi coatis:coati chilis:chili chillies:chilli
	tsunamis:tsunami emus:emu gnus:gnu menus:menu gurus:guru caribous:caribou bureaus:bureau plateaus:plateau
	species series news means mathematics physics economics politics athletics gymnastics linguistics
	genetics ethics electronics aerobics diabetes rabies measles mumps herpes scabies rickets billiards
	gas bias atlas canvas alias pancreas chaos cosmos ethos asbestos lens always perhaps
	specimen abdomen omen amen semen regimen stamen lumen bitumen acumen ramen yemen`)

// pluralEndings gives, for the first ending that fits, what may replace it.
var pluralEndings = []struct {
	ending    string
	singulars []string
}{
	{"ss", nil}, {"us", nil}, {"is", nil}, {"'s", nil},
	{"sses", []string{"ss", "sse"}},
	{"ouses", []string{"ouse"}},
	{"auses", []string{"ause"}},
	{"uses", []string{"us", "use"}},
	{"ses", []string{"se", "s", "sis"}},
	{"ies", []string{"y", "ie"}},
	{"lves", []string{"lf", "lve"}},
	{"knives", []string{"knife"}},
	{"wives", []string{"wife"}},
	{"eaves", []string{"eaf", "eave"}},
	{"oaves", []string{"oaf"}},
	{"ves", []string{"ve", "f", "fe"}},
	{"shoes", []string{"shoe"}},
	{"oes", []string{"o", "oe"}},
	{"ches", []string{"ch", "che"}},
	{"shes", []string{"sh", "she"}},
	{"xes", []string{"x", "xe", "xis"}},
	{"tzes", []string{"tz"}},
	{"zzes", []string{"zz"}},
	{"s", []string{""}},
	{"men", []string{"man"}},
	{"children", []string{"child"}},
	{"ae", []string{"a"}},
	{"eaux", []string{"eau"}},
}

// Singulars returns the words of which lowerWord may be the plural, best first,
// or nil if it cannot be one. Spelling alone cannot choose between "wolf" and
// "wolve", so the caller should check them against a corpus.
func Singulars(lowerWord string) []string {
	if singular, ok := irregularPlurals[lowerWord]; ok {
		if singular == "" {
			return nil
		}
		return []string{singular}
	}
	if len(lowerWord) < 4 {
		return nil
	}
	for _, rule := range pluralEndings {
		stem, ok := strings.CutSuffix(lowerWord, rule.ending)
		if !ok {
			continue
		}
		var singulars []string
		for _, ending := range rule.singulars {
			// "pies" is not the plural of "py", nor "toes" of "to".
			if len(stem)+len(ending) > 2 {
				singulars = append(singulars, stem+ending)
			}
		}
		return singulars
	}
	return nil
}
