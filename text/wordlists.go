package text

import "strings"

// Closed lists of English words that the tokeniser and chunker go by. They hold
// grammar and generic nouns, never the names of particular things.

// Abbreviations that stand before what they belong to, and so end no sentence.
const prefixAbbreviations = `Mr. Mrs. Ms. Messrs. Dr. Prof. Rev. Fr. Hon. Pres. Gov. Sen. Rep. Gen. Col.
	Lt. Maj. Capt. Sgt. Cpl. Adm. Brig. Cmdr. Mt. Ft. Ste. Sts. vs. e.g. i.e. cf. viz. approx. ca.`

const otherAbbreviations = `St. Jr. Sr. Esq. Inc. Ltd. Co. Corp. Bros. Cos. Pty. Dept. Univ. Assn. Ave. Blvd. Rd.
	No. Nos. Vol. vol. Fig. Op. pp. p. b. c. d. r. v. fl. lit. pron. est. ed. etc. al. sq. Ph.D. B.Sc. M.Sc.
	Jan. Feb. Mar. Apr. Jun. Jul. Aug. Sep. Sept. Oct. Nov. Dec.
	Ala. Ariz. Calif. Colo. Conn. Fla. Ga. Ill. Ind. Kan. Ky. La. Mass. Md. Mich. Minn. Mo. Neb. Nev.
	Okla. Ore. Pa. Tenn. Va. Vt. Wash. Wis. Wyo.`

var wordLists = map[trait]string{
	function: `a an the this that these those each every some any no all both either neither another such
		i you he she it we they me him her us them my your his its our their there here
		who whom whose which what when where why how whether whatever whenever
		about above according across after against along alongside amid among amongst around as at before behind below
		beside besides between beyond by despite during except for from in inside into like near of off on
		onto out outside over per since through throughout to toward towards under unlike until up upon
		via with within without and but or nor so yet if because although though unless while whilst whereas than
		am is are was were be been being has have had do does did would shall should could might must not
		also however then thus therefore hence meanwhile moreover furthermore nevertheless instead
		today later now once still only even many most several other`,

	// The commonest words of other languages in Latin script that are not English too.
	foreignFunction: `der die das und ist ein eine einer nicht mit von zu den dem im auf für sich des
		le la les et est un une du dans qui que pour sur au aux il elle ne pas
		el los las y es en una del por con se su de lo como di che è della gli nel non
		o os um uma da dos em não com é het een van op zijn niet och är att det som på av og er til
		w z na się jest je ve bir bu dan yang ja ei és az și în`,

	// Adjectives that count or point rather than describe. They stay outside
	// phrases, where patterns such as "_ and other rivers" need them.
	quantifier: `other many several such most more few fewer less least much same own various numerous
		certain enough only`,

	title: `mr mr. mrs mrs. ms ms. dr dr. prof. rev. fr. pres. gov. sen. rep. gen. col. lt. maj. capt. sgt. adm.
		sir dame president vice-president minister chancellor premier secretary secretary-general senator governor
		congressman congresswoman representative mayor ambassador commissioner chairman chairwoman ceo
		director professor reverend archbishop emperor empress tsar czar ayatollah colonel lieutenant
		sergeant admiral commander spokesman spokeswoman coach manager officer leader
		presidents ministers senators representatives professors`,

	// Titles that also begin or end names: "General Motors", "Stephen King".
	nameLikeTitle: `king queen prince princess pope lord lady duke duchess count countess baron bishop cardinal
		sultan sheikh pharaoh general major captain marshal judge justice chief executive doctor`,

	takesOf: `university college institute institution school academy faculty museum gallery library bank
		republic kingdom commonwealth federation confederation union states duchy principality emirate sultanate
		battle siege treaty war wars declaration bill act statute congress council house chamber court
		church cathedral basilica abbey diocese archdiocese order society association league organization
		organisation department ministry bureau board office corps party assembly register dictionary
		hall book acts medal age corporation journal festival legion knights`,

	// These take "of" only as a name's first word: "Gulf of Mexico" is one name,
	// and "Persian Gulf of Iran" would be two.
	opensWithOf: `gulf bay sea strait straits firth isle isles isthmus cape horn rock port mount valley vale
		forest lake province county borough district empire peace temple tomb tower palace statue wall dome
		gospel tour legend day`,

	takesFor: `center centre centers institute organization organisation agency association society council
		office fund foundation committee commission`,

	// Words that show a name to be a place's or a body's, though a title begins it.
	nameEnding: `island islands county street road avenue square park hotel hospital airport station bridge
		stadium land bay sound river lake mountains range cup trophy award prize medal league college school
		university hall center centre museum library foundation inc inc. corp corp. co co. ltd ltd. company
		group plc city town township province district highway band`,

	particle: `de del della delle dei degli di da das do dos du des la le les los las el al van von der den
		ter ten zu am im bin ibn bint ben y e upon sur en`,

	// Possessives that lie within a name: "People's Republic".
	ownsName: `people women men children king queen workers teachers players lord`,

	eponymHead: `disease syndrome palsy lymphoma sarcoma disorder law laws theorem principle paradox equation
		equations constant conjecture`,

	// Adjectives that begin names more often than they describe what is named.
	nameAdjective: `great greater grand old little big upper lower long high real royal holy`,

	timeWord: `yesterday today tomorrow tonight`,

	weekday: `monday tuesday wednesday thursday friday saturday sunday`,

	era: `bc b.c. bce b.c.e. ad a.d. ce c.e.`,

	// Abbreviations that close what they belong to, and so often a sentence.
	closingAbbreviation: `etc. inc. ltd. corp. co. jr. sr. b.c. a.m. p.m.`,

	// After a hyphen, these turn a name into an adjective: "London-based".
	adjectiveEnding: `based born speaking language led backed controlled owned occupied held winning style era
		administered made built related themed listed dominated funded sponsored like`,
}

// listedTraits is keyed by the lower-case word; abbreviations by the exact one,
// for "Mass." is one and "mass." is not.
var listedTraits, abbreviations = indexWordLists()

func indexWordLists() (map[string]trait, map[string]bool) {
	traits, exact := map[string]trait{}, map[string]bool{}
	mark := func(t trait, list string) {
		for word := range strings.FieldsSeq(list) {
			traits[strings.ToLower(word)] |= t
		}
	}
	for t, list := range wordLists {
		mark(t, list)
	}
	for word := range strings.FieldsSeq(prefixAbbreviations + " " + otherAbbreviations) {
		exact[word] = true
	}
	mark(prefixAbbreviation, prefixAbbreviations)
	for word := range months {
		mark(month, word+" "+word+".")
	}
	for word := range numberWords {
		mark(numeral, word)
	}
	for word := range scales {
		mark(scale, word)
	}
	for word := range currencySigns {
		mark(currency, word)
	}
	for spelling := range units {
		mark(unitStart, strings.Fields(spelling)[0])
	}
	return traits, exact
}
