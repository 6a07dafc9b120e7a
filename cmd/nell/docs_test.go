package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"nell/extractor"
	"nell/importer"
	"nell/ontology"
	"nell/reader"
	"nell/seeds"
)

// pages returns the paths of the manual.
func pages() []string {
	paths, _ := filepath.Glob("../../docs/*.md")
	return append(paths, "../../README.md")
}

func manual(t *testing.T) (text string) {
	for _, page := range pages() {
		text += (&shell{t: t}).read(page)
	}
	return text
}

// block is a fenced block of a page. Its option is the word after its language.
type block struct{ place, language, option, text string }

func blocksOf(t *testing.T, page string) (blocks []block) {
	text := (&shell{t: t}).read(page)
	for _, at := range regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)\n```$").FindAllStringSubmatchIndex(text, -1) {
		place := fmt.Sprint(filepath.Base(page), ":", 1+strings.Count(text[:at[0]], "\n"))
		blocks = append(blocks, block{place, text[at[2]:at[3]], text[at[4]:at[5]], text[at[6]:at[7]]})
	}
	return blocks
}

func commandLine() *kong.Kong { return newParser(&cli{}, io.Discard, io.Discard) }

func TestExamplesInTheManualAndHelpParse(t *testing.T) {
	text := manual(t)
	for _, node := range commandNodes(commandLine().Model.Node) {
		text += "\n" + node.Detail
	}
	t.Chdir(t.TempDir())
	// An example ends at a comment, a pipe, a redirection or a run of spaces.
	const start = `(?m)(?:^(?:\t|  |    |\$ |sudo -u nell |docker exec nell |docker run .* )?|&& )nell `
	examples := regexp.MustCompile(start+`((?:"[^"\n]*"|'[^'\n]*'|\\\n *|[^\s#|<>&]| [^\s#|<>&"'\\]| "[^"\n]*"| '[^'\n]*'| \\\n *)+)`).FindAllStringSubmatch(text, -1)
	for _, example := range examples {
		var args []string
		for _, word := range regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s\\]+`).FindAllString(example[1], -1) {
			args = append(args, strings.Trim(word, `"'`))
		}
		if _, err := commandLine().Parse(args); err != nil && !strings.Contains(err.Error(), "no such file") {
			t.Errorf("nell %s: %v", example[1], err)
		}
	}
	if len(examples) < 30 {
		t.Errorf("found only %d examples", len(examples))
	}
}

func TestCommandsAndFlagsInTheManualsProseExist(t *testing.T) {
	root := commandLine().Model.Node
	for _, span := range regexp.MustCompile("`nell ([a-z][^`\n]*)`").FindAllStringSubmatch(manual(t), -1) {
		node, words := root, strings.Fields(span[1])
		for _, word := range words {
			name, isFlag := strings.CutPrefix(word, "--")
			flags := slices.Concat(node.AllFlags(false)...)
			if node.DefaultCmd != nil {
				flags = append(flags, node.DefaultCmd.Flags...)
			}
			if i := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word }); i >= 0 {
				node = node.Children[i]
			} else if isFlag && !slices.ContainsFunc(flags, func(f *kong.Flag) bool { return f.Name == name }) {
				t.Errorf("%s has no such flag as %s", span[0], word)
			}
		}
		if _, version := strconv.Atoi(words[len(words)-1]); node == root && words[0] != "help" && version != nil { // "nell language 1" is a file's header
			t.Errorf("%s is no command", span[0])
		}
	}
}

// Each block of YAML or JSON must be taken by one of the readers of such files.
func TestFilesInTheManualLoad(t *testing.T) {
	config := filepath.Join(t.TempDir(), "config.yaml")
	readers := map[string][]func(text string) error{
		"yaml": {
			func(text string) error {
				if strings.HasPrefix(text, "  ") { // an excerpt
					text = "categories:\n  place:\n" + text
				}
				_, err := ontology.Parse("the ontology", []byte(text))
				return err
			},
			func(text string) error {
				(&shell{t: t}).write(config, text)
				_, err := readConfig(config, settingsOf(commandLine().Model, "run"))
				return err
			},
		},
		"json": {
			func(text string) error { _, err := extractor.ReadDocRED([]byte(text)); return err },
			func(text string) error { _, err := reader.ReadExamples(strings.NewReader(text)); return err },
			func(text string) error {
				batch, err := importer.Read(strings.NewReader(text), importer.Options{})
				if err == nil {
					_, err = batch.Plan(t.Context(), importer.Target{Text: seeds.Ontology})
				}
				return err
			},
			func(text string) error {
				var assistant struct {
					MCPServers struct{ Nell struct{ Args []string } }
				}
				err := json.Unmarshal([]byte(text), &assistant)
				_, unparsed := commandLine().Parse(assistant.MCPServers.Nell.Args)
				return errors.Join(err, unparsed)
			},
		},
	}
	for _, page := range pages() {
		for _, b := range blocksOf(t, page) {
			var faults []error
			for _, read := range readers[b.language] {
				faults = append(faults, read(b.text))
			}
			if faults != nil && !slices.Contains(faults, nil) {
				t.Errorf("%s:\n%v", b.place, errors.Join(faults...))
			}
		}
	}
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	for _, node := range commandNodes(commandLine().Model.Node) {
		if node.Leaf() && !regexp.MustCompile(fmt.Sprintf(`(?m)^[ \t].*nell\b.*\b%s\b`, node.Name)).MatchString(node.Detail+node.Parent.Detail) {
			t.Errorf("nell help %s has none", node.Path())
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	anchor := strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "", ".", "", ":", "", "?", "", "(", "", ")", "")
	for _, from := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch((&shell{t: t}).read(from), -1) {
			to := from
			if link[1] != "" {
				to = filepath.Join(filepath.Dir(from), link[1])
			}
			target, _ := os.ReadFile(to)
			headings := regexp.MustCompile(`(?m)^#+ (.*)`).FindAllSubmatch(target, -1)
			_, err := os.Stat(to)
			if err != nil || link[2] != "" && !slices.ContainsFunc(headings, func(h [][]byte) bool { return "#"+anchor.Replace(strings.ToLower(string(h[1]))) == link[2] }) {
				t.Errorf("%s links to %s%s", filepath.Base(from), link[1], link[2])
			}
		}
	}
}
