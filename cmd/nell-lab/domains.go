package main

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"nell/daemon"
	"nell/kb"
	"nell/ontology"
)

//go:embed domains/*.yaml
var domainFiles embed.FS

// domainRoots gives, for each category of each ontology in domains/, the WordNet
// senses whose hyponyms are its members. Some need several, since WordNet files
// buses apart from vehicles and museums apart from buildings.
var domainRoots = map[string]map[string]string{
	"artifacts": {
		"tool":               "implement#1 measuring_instrument#1",
		"musical_instrument": "musical_instrument#1",
		"vehicle":            "conveyance#3",
		"garment":            "clothing#1 footwear#2",
		"weapon":             "weapon#1 weaponry#1 explosive_device#1",
		"furniture":          "furnishing#2 cupboard#1",
		"building":           "building#1 building_complex#1 housing#1 depository#1 fortification#1 tower#1 establishment#4 stadium#1",
		"container":          "container#1",
		"utensil":            "utensil#1 tableware#1 strainer#1 ladle#1 knife#1",
		"machine":            "machine#1 appliance#2 mechanical_device#1 electronic_equipment#1 apparatus#1 generator#1 camera#1",
		"game":               "game#1 game#3 game_of_chance#1",
	},
	"nature": {
		"fish":           "fish#1 fish#2",
		"insect":         "insect#1",
		"reptile":        "reptile#1",
		"mineral":        "mineral#1 gem#2",
		"drug":           "drug#1",
		"drink":          "beverage#1",
		"spice":          "flavorer#1 cumin#2",
		"dance":          "dancing#1 dance#1 dance_music#2",
		"fabric":         "fabric#1",
		"academic_field": "discipline#1",
		"emotion":        "feeling#1",
	},
}

// domainsCommand checks that learning works beyond the ontology that it was
// tuned on, with categories that are mostly common nouns.
type domainsCommand struct {
	Domain   []string `help:"Ontologies of cmd/nell-lab/domains to use." enum:"artifacts,nature" default:"artifacts,nature"`
	Beliefs  string   `help:"Judge this TSV export, of one --domain, and learn nothing." type:"existingfile" placeholder:"FILE"`
	Files    string   `help:"Learn only from the files of data/text whose names match." default:"*" placeholder:"GLOB"`
	Misses   int      `help:"Show N beliefs of each category that were judged wrong." placeholder:"N"`
	Unjudged int      `help:"Show N of each category that WordNet does not know." placeholder:"N"`
	WordNet  string   `name:"wordnet" help:"Folder of WordNet 3.0's database." default:"/usr/share/wordnet" placeholder:"DIR"`
}

func (domainsCommand) Help() string {
	return `Seeds, repeats and a category's own names are left out. A belief is confirmed if
any WordNet sense of its name is a kind or instance of the category, wrong if
none is, and unjudged if WordNet lacks the name. Precision is confirmed / judged.`
}

// judgement is WordNet's view of one category's beliefs.
type judgement struct {
	category                   string
	confirmed, wrong, unjudged []string
}

func (j *judgement) precision() float64 {
	return float64(len(j.confirmed)) / float64(max(1, len(j.confirmed)+len(j.wrong)))
}

func (c *domainsCommand) Run(shared sharedDir) error {
	if c.Beliefs != "" && len(c.Domain) != 1 {
		return errors.New("say which ontology the beliefs were learned with: --domain artifacts or --domain nature")
	}
	net, err := readWordNet(c.WordNet)
	if err != nil {
		return err
	}
	figures := map[string]float64{}
	var all []judgement
	for _, domain := range c.Domain {
		export, err := c.export(shared, domain)
		if err != nil {
			return fmt.Errorf("%s: %w", domain, err)
		}
		judgements, err := judgeDomain(net, domain, export)
		if err != nil {
			return fmt.Errorf("%s: %w", domain, err)
		}
		c.print(domain, judgements)
		addDomainFigures(figures, domain+"_", judgements)
		all = append(all, judgements...)
	}
	addDomainFigures(figures, "", all)
	return printFigures(figures)
}

// export returns the beliefs to judge, which it learns at the default settings
// unless they were given.
func (c *domainsCommand) export(shared sharedDir, domain string) ([]byte, error) {
	if c.Beliefs != "" {
		return os.ReadFile(c.Beliefs)
	}
	sources, err := shared.files("text/" + c.Files + ".jsonl.zst")
	if err != nil {
		return nil, err
	}
	text, err := domainFiles.ReadFile("domains/" + domain + ".yaml")
	if err != nil {
		return nil, err
	}
	w, err := newWorkbench(text)
	if err != nil {
		return nil, err
	}
	defer w.discard()
	if err := w.learn(daemon.LearnOptions{}, sources...); err != nil {
		return nil, err
	}
	return w.export(daemon.ExportOptions{})
}

func domainOntology(domain string) (*ontology.Ontology, error) {
	data, err := domainFiles.ReadFile("domains/" + domain + ".yaml")
	if err != nil {
		return nil, err
	}
	return ontology.Parse(domain+".yaml", data)
}

func judgeDomain(net *wordNet, domain string, export []byte) ([]judgement, error) {
	o, err := domainOntology(domain)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(string(export), "subject\tpredicate\tobject") {
		return nil, errors.New("the beliefs are not a TSV export: make one with nell export")
	}
	members := map[string][]string{}
	for line := range strings.Lines(string(export)) {
		if row := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); len(row) >= 3 && row[1] == kb.IsA {
			members[row[2]] = append(members[row[2]], row[0])
		}
	}
	var judgements []judgement
	for _, name := range slices.Sorted(maps.Keys(domainRoots[domain])) {
		roots, err := rootsOf(net, domain, name)
		if err != nil {
			return nil, err
		}
		judgements = append(judgements, judgeCategory(net, o.Category(name), roots, members[name]))
	}
	return judgements, nil
}

func rootsOf(net *wordNet, domain, category string) (roots []string, err error) {
	for sense := range strings.FieldsSeq(domainRoots[domain][category]) {
		root, err := net.synset(sense)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	return roots, nil
}

func judgeCategory(net *wordNet, category *ontology.Category, roots, members []string) judgement {
	seen := map[string]bool{}
	isRepeat := func(name string) (repeat bool) {
		forms := net.forms(name)
		repeat = slices.ContainsFunc(forms, func(form string) bool { return seen[form] })
		for _, form := range forms {
			seen[form] = true
		}
		return repeat
	}
	for _, name := range slices.Concat(category.Seeds, category.Names) {
		isRepeat(name)
	}
	j := judgement{category: category.Name}
	for _, name := range members {
		switch synsets := net.synsets(name); {
		case isRepeat(name):
		case len(synsets) == 0:
			j.unjudged = append(j.unjudged, name)
		case slices.ContainsFunc(synsets, func(s string) bool { return net.under(s, roots) }):
			j.confirmed = append(j.confirmed, name)
		default:
			j.wrong = append(j.wrong, name)
		}
	}
	return j
}

func (c *domainsCommand) print(domain string, judgements []judgement) {
	fmt.Printf("%-20s %9s %6s %8s %9s\n", domain, "confirmed", "wrong", "unjudged", "precision")
	for _, j := range judgements {
		fmt.Printf("%-20s %9d %6d %8d %9.2f\n", j.category, len(j.confirmed), len(j.wrong), len(j.unjudged), j.precision())
		printSample("wrong", j.wrong, c.Misses)
		printSample("unjudged", j.unjudged, c.Unjudged)
	}
	fmt.Println()
}

func printSample(label string, names []string, n int) {
	if n = min(n, len(names)); n > 0 {
		names = slices.Clone(names)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		fmt.Printf("    %s: %s\n", label, strings.Join(names[:n], "; "))
	}
}

// addDomainFigures averages precision over the categories with a judged belief.
func addDomainFigures(figures map[string]float64, prefix string, judgements []judgement) {
	var confirmed []int
	var total, unjudged, sum, judged float64
	for _, j := range judgements {
		confirmed = append(confirmed, len(j.confirmed))
		total, unjudged = total+float64(len(j.confirmed)), unjudged+float64(len(j.unjudged))
		if len(j.confirmed)+len(j.wrong) > 0 {
			sum, judged = sum+j.precision(), judged+1
		}
	}
	slices.Sort(confirmed)
	figures[prefix+"confirmed"], figures[prefix+"unjudged"] = total, unjudged
	figures[prefix+"precision"] = float64(int(1000*sum/max(1, judged)+0.5)) / 1000
	figures[prefix+"median"], figures[prefix+"poorest"] = float64(confirmed[len(confirmed)/2]), float64(confirmed[0])
}
