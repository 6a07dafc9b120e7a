// Nell-lab rebuilds the language models that NELL ships and runs its
// benchmarks. The product imports none of it.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

// sharedFlag is embedded in each group of commands. A command's Run method
// receives its value by taking a sharedDir.
type sharedFlag struct {
	Shared string `help:"Folder that holds data/ and bench/." type:"existingdir" default:"../shared" placeholder:"DIR"`
}

// sharedDir is the folder given by --shared.
type sharedDir string

// AfterApply makes the flag's value available to Run methods.
func (f *sharedFlag) AfterApply(ctx *kong.Context) error { //nolint:unparam // kong requires the error
	ctx.Bind(sharedDir(f.Shared))
	return nil
}

type benchCommands struct {
	sharedFlag
	Serve      benchServe        `cmd:"" help:"Load the pages and the API, on a million beliefs, while iterations run."`
	Interfaces interfacesCommand `cmd:"" help:"Time every command, page, API call and tool on some data folders."`
	Feedback   benchFeedback     `cmd:"" help:"Compare answers to the review queue with answers at random."`
	Links      linksCommand      `cmd:"" help:"Link prediction on data/links."`
	Crawl      crawlCommand      `cmd:"" help:"Crawl data/web on loopback: a whole site, speed beside Scrapy, and searching against chance."`
	Domains    domainsCommand    `cmd:"" help:"Learn two ontologies of common nouns on data/text, and judge them by WordNet."`
	Learn      learnCommand      `cmd:"" help:"Learn world.yaml on data/text and data/web, and score the beliefs."`
	Small      smallCommand      `cmd:"" help:"The same on 14 MB of news and travel guides."`
	Recall     recallCommand     `cmd:"" help:"Learn and score each corpus of bench/domains, and time it beside bert-base-NER."`
	Encoder    encoderCommand    `cmd:"" help:"Time the transformer encoder beside ONNX Runtime."`
	Heldout    heldOutCommand    `cmd:"" help:"Apply the first and the last models to documents held out from learning."`
	Taxonomy   taxonomyCommand   `cmd:"" help:"Compare the taxonomy's time and neighbours with word2vec's."`
	Extend     extendCommand     `cmd:"" help:"Take predicates out of world.yaml, and see which are proposed again."`
	Concepts   conceptsCommand   `cmd:"" help:"Judge the merged names and dated beliefs of a data folder by their labels."`
	KGI        kgiCommand        `cmd:"" name:"kgi" help:"Combine the four readers of data/kgi as the integrator does."`
	Read       readCommand       `cmd:"" help:"Time reading beside prose/v3's tagger."`
	Micro      microCommand      `cmd:"" help:"Extraction from single texts: WebNLG, CaRB, SemEval, Re-DocRED and RuRED."`
	Parse      parseCommand      `cmd:"" help:"Score the parser on EWT, and time it beside spaCy."`
	Crash      crashCommand      `cmd:"" help:"Kill the daemon and fill its disk, and check that nothing is lost."`
	Workers    workersCommand    `cmd:"" help:"Read and crawl alone and through NATS, and count the CPU time of daemon, workers and server."`
	Limits     limitsCommand     `cmd:"" help:"Give nell an input past each limit, under caps on memory and time."`
	Scale      scaleCommand      `cmd:"" help:"Run the daemon on a tenth, one and ten times data/text, and browse it meanwhile."`
	Soak       soakCommand       `cmd:"" help:"Run for long over changing sites that fail, and watch memory, files and disk."`
}

type trainCommands struct {
	sharedFlag
	Tagger    trainTagger    `cmd:"" help:"Train the part-of-speech tagger on the treebanks in data/ud."`
	Triples   trainTriples   `cmd:"" help:"Fit the confidence of open triples to the development split of data/carb."`
	Parser    trainParser    `cmd:"" help:"Train the dependency parser on the same treebanks."`
	Statement trainStatement `cmd:"" help:"Fit the weights of the statement view to bench/domains."`
	Vectors   trainVectors   `cmd:"" help:"Make the vectors of English words from the Wikipedia text in data/text."`
}

type commands struct {
	Train trainCommands `cmd:"" help:"Rebuild a model that NELL embeds."`
	Bench benchCommands `cmd:"" help:"Run a benchmark: a table, then one line of JSON."`

	RecallJob recallJobCommand `cmd:"" hidden:""`
}

func main() {
	ctx := kong.Parse(&commands{}, kong.Name("nell-lab"), kong.UsageOnError(),
		kong.Description("Rebuild NELL's language models and run its benchmarks."))
	ctx.FatalIfErrorf(ctx.Run())
}

// printFigures ends a benchmark's output with its figures, a flat map or
// struct, as one line of JSON.
func printFigures(figures any) error {
	if err := json.NewEncoder(os.Stdout).Encode(figures); err != nil {
		return fmt.Errorf("print figures: %w", err)
	}
	return nil
}
