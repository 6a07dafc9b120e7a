// Nell reads documents and web sites for ever, and keeps what it learns in a
// knowledge base whose every belief shows its evidence.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	"nell/corpus"
	"nell/kb"
)

// cli is the command line. Each command is a dataCommand or a localCommand.
type cli struct {
	globals

	Run        runCommand        `cmd:"" group:"learn" help:"Read and learn for ever, and serve the pages and the API."`
	Learn      learnCommand      `cmd:"" group:"learn" help:"Read, learn until the beliefs settle, and exit."`
	Discover   discoverCommand   `cmd:"" group:"learn" help:"Draft an ontology, with seeds, for documents that have none."`
	Why        whyCommand        `cmd:"" group:"look" help:"Show why a fact is believed, or why not."`
	Read       readCommand       `cmd:"" group:"look" help:"Read one text closely, and answer each of its statements."`
	Query      queryCommand      `cmd:"" group:"look" help:"Answer a graph pattern."`
	Names      namesCommand      `cmd:"" group:"look" help:"Show the other names of a thing, and why they were merged."`
	Predict    predictCommand    `cmd:"" group:"look" help:"Rank the missing answers to a relation, with reasons."`
	Taxonomy   taxonomyCommand   `cmd:"" group:"look" help:"Arrange the words and phrases of any text in a tree."`
	Rules      rulesCommand      `cmd:"" group:"look" help:"List the learned rules, or accept and reject them."`
	MCP        mcpCommand        `cmd:"" name:"mcp" group:"look" help:"Offer search, query, why and read to an assistant, over standard input and output."`
	Status     statusCommand     `cmd:"" group:"look" help:"Show what is known, and what the daemon is doing."`
	Export     exportCommand     `cmd:"" group:"look" help:"Write the beliefs as a table, RDF or a graph."`
	Review     reviewCommand     `cmd:"" group:"correct" help:"Answer the questions that would teach it most."`
	Accept     acceptCommand     `cmd:"" group:"correct" help:"Say that a fact is right."`
	Reject     rejectCommand     `cmd:"" group:"correct" help:"Say that a fact is wrong."`
	Source     sourceCommands    `cmd:"" group:"steer" help:"Add, list, pause and remove sources."`
	Proposals  proposalCommands  `cmd:"" group:"steer" help:"See, accept, rename and reject proposed categories and relations."`
	Import     importCommand     `cmd:"" group:"steer" help:"Take in facts, seeds, candidates or predicates from a file."`
	Merge      mergeCommand      `cmd:"" group:"correct" help:"Say that two names are one thing."`
	Split      splitCommand      `cmd:"" group:"correct" help:"Say that two names are different things, or that one name is two."`
	Date       dateCommand       `cmd:"" group:"correct" help:"Say when a fact held."`
	Verdicts   verdictsCommand   `cmd:"" group:"correct" help:"List the verdicts, the latest first."`
	Undo       undoCommand       `cmd:"" group:"correct" help:"Take verdicts back."`
	Extractor  extractorCommands `cmd:"" group:"learn" help:"Train, score and apply relation extractors."`
	Worker     workerCommand     `cmd:"" group:"operate" help:"Read and crawl for a daemon on another machine."`
	Train      trainCommand      `cmd:"" group:"learn" help:"Train a tagger and parser for another language."`
	Reader     readerCommands    `cmd:"" group:"steer" help:"List and train the components of read."`
	Check      checkCommand      `cmd:"" group:"operate" help:"Verify the store and the corpus."`
	Backup     backupCommand     `cmd:"" group:"operate" help:"Write a backup."`
	Restore    restoreCommand    `cmd:"" group:"operate" help:"Go back to a backup."`
	Version    versionCommand    `cmd:"" group:"operate" help:"Print the version."`
	Completion completionCommand `cmd:"" group:"operate" help:"Print the script that completes commands in a shell."`
}

const defaultData = "nell-data"

// globals are the flags of every command.
type globals struct {
	Data        string           `default:"${data}" type:"path" placeholder:"DIR" help:"Folder of the knowledge base (default ${default})."`
	Config      string           `type:"path" env:"NELL_CONFIG" placeholder:"FILE" help:"Config file (default DIR/config.yaml, if there is one)."`
	ShowVersion kong.VersionFlag `name:"version" hidden:""`
}

// A dataCommand works on a data folder, in whichever process has that open. Its
// exported fields travel there as JSON, so tag paths type:"path", which makes
// them absolute, and do all input and output through the session.
type dataCommand interface {
	execute(ctx context.Context, s *session) error
}

// A localCommand always runs in the process that the user started.
type localCommand interface {
	runHere(ctx context.Context, g *globals, c console) error
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	os.Exit(nell(ctx, os.Args[1:], newConsole(os.Stdin, os.Stdout, os.Stderr)))
}

// The exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// helpShown is the panic by which kong's help leaves the parser.
type helpShown struct{}

func newParser(root *cli, stdout, stderr io.Writer) *kong.Kong {
	return kong.Must(root,
		kong.Name("nell"), kong.Vars{"data": defaultData, "version": versionLine()}, kong.PostBuild(nameVariables), kong.Writers(stdout, stderr), kong.Exit(func(int) { panic(helpShown{}) }),
		kong.Description("Nell reads your documents and sites, and learns beliefs that show their evidence.\n\n"+
			examples("nell learn ~/articles    read a folder, and learn from it", "nell why Lyon is_a city  see the evidence", "nell run                 browse and correct the beliefs")),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.ExplicitGroups([]kong.Group{
			{Key: "learn", Title: "Learn:"}, {Key: "look", Title: "Look:"},
			{Key: "correct", Title: "Correct:"}, {Key: "steer", Title: "Steer:"}, {Key: "operate", Title: "Operate:"},
		}))
}

// nell runs one command line and returns its exit code.
func nell(ctx context.Context, args []string, c console) (code int) {
	defer func() {
		if cause := recover(); cause != nil && cause != (helpShown{}) {
			panic(cause)
		}
	}()
	var root cli
	parser := newParser(&root, c.out, c.err)
	kongplete.Complete(parser) // answers and leaves, if a shell is asking
	if len(args) == 0 {
		args = []string{"help"}
	}
	if args[0] == "help" {
		args = append(args[1:len(args):len(args)], "--help")
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(c.err, "nell: %v (see `%s --help`)\n", err, commandAtFault(err))
		return exitUsage
	}
	switch command := parsed.Selected().Target.Addr().Interface().(type) {
	case localCommand:
		err = command.runHere(ctx, &root.globals, c)
	case dataCommand:
		err = dispatch(ctx, &root.globals, parsed.Selected().FullPath(), command, c)
	}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(c.err, "nell: interrupted; what was finished is kept")
		return exitInterrupted
	}
	fmt.Fprintf(c.err, "nell: %v\n", withRemedy(err))
	return exitFailure
}

// commandAtFault is the command whose help explains a mistake, as far as it was understood.
func commandAtFault(err error) string {
	var mistake *kong.ParseError
	if errors.As(err, &mistake) && mistake.Context != nil && mistake.Context.Selected() != nil {
		return mistake.Context.Selected().FullPath()
	}
	return "nell"
}

// withRemedy adds the way back to the failures that any command can meet.
func withRemedy(err error) error {
	switch {
	case errors.Is(err, kb.ErrDamaged):
		return fmt.Errorf("%w\nNothing was overwritten. `nell restore` brings back the latest backup, and keeps the damaged files aside. "+
			"Without a backup, learn into a new --data folder: this one's corpus/ is a source with every document", err)
	case errors.Is(err, corpus.ErrPackDamaged):
		return fmt.Errorf("%w\n`nell check --repair` has those documents read from their sources again; `nell restore` brings back the latest backup", err)
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("%w\nFree some disk space and try again: what was finished is kept", err)
	}
	return err
}
