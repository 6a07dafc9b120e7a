package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"nell/daemon"
	"nell/kb"
)

// The calls of `bench interfaces`, one a line. A word in braces is filled in from
// the data folder. A line that starts with ! changes the folder: it runs once,
// and those after it may count on it.

const requestCalls = `
GET /
GET /search?q={subject}
GET /entity?name={object}
GET /ontology
GET /ontology/edit?name={category}
GET /predicate?name={category}
GET /predicate?name={relation}&tab=patterns
GET /predicate?name={relation}&tab=history
GET /query?q={pattern}
GET /why?subject={subject}&predicate={relation}&object={object}
GET /predict?subject={subject}&predicate={relation}
GET /rules
GET /read
POST /read text={text}
GET /changes
GET /taxonomy
GET /review
GET /audit
GET /verdicts
GET /proposals
GET /proposals/show?name={proposal}
GET /sources
GET /sources/{source}
GET /import
GET /export
GET /api
GET /signin
POST /signin token={token}
POST /signout
GET /api/v1/openapi.json
GET /api/v1/openapi.yaml
GET /api/v1/openapi-3.0.json
GET /api/v1/openapi-3.0.yaml
GET /api/v1/status
GET /api/v1/search?q=a
GET /api/v1/entity?name={object}
GET /api/v1/names?name={object}
GET /api/v1/beliefs?predicate={category}&evidence=true
GET /api/v1/beliefs?status=candidates
GET /api/v1/predicates
GET /api/v1/predicate?name={category}
GET /api/v1/patterns
GET /api/v1/query?q={pattern}
GET /api/v1/why?subject={subject}&predicate={relation}&object={object}
GET /api/v1/why?subject={object}&predicate={relation}&object={subject}
GET /api/v1/predictions?subject={subject}&predicate={relation}
GET /api/v1/rules
POST /api/v1/read {"text": "{text}"}
POST /api/v1/read/triples {"text": "{text}"}
GET /api/v1/read/components
GET /api/v1/changes
GET /api/v1/difference
GET /api/v1/iterations
GET /api/v1/taxonomy
GET /api/v1/review
GET /api/v1/audit
GET /api/v1/audit/sample
GET /api/v1/verdicts
POST /api/v1/fallout {"judgements": [{"subject": "{member}", "predicate": "is_a", "object": "{category}", "true": false}]}
GET /api/v1/proposals
GET /api/v1/proposals/show?name={proposal}
GET /api/v1/proposals/beliefs
GET /api/v1/ontology/declaration?name={category}
POST /api/v1/ontology/suggestions {"names": ["{category}"], "examples": ["{member}"]}
GET /api/v1/sources
GET /api/v1/sources/{source}
GET /api/v1/imports
GET /api/v1/export/formats
GET /api/v1/export
TOOL search {"query": "{subject}"}
TOOL query {"query": "{pattern}"}
TOOL why {"subject": "{subject}", "predicate": "{relation}", "object": "{object}"}
TOOL read {"text": "{text}"}
TOOL ontology {}
TOOL proposals {}
!POST /api/v1/verdicts {"judgements": [{"subject": "{member}", "predicate": "is_a", "object": "{category}", "true": false}]}
!POST /api/v1/verdicts/undo {"ids": [{verdict}]}
!POST /api/v1/verdicts/time {"subject": "{subject}", "predicate": "{relation}", "object": "{object}", "from": "1990"}
!POST /api/v1/names/merge {"name": "{subject}", "other": "Another Name"}
!POST /api/v1/names/split {"name": "{subject}", "other": "{object}"}
!POST /api/v1/proposals/reject {"name": "{proposal}"}
!POST /api/v1/proposals/restore {"name": "{proposal}"}
!POST /api/v1/proposals/rename {"name": "{proposal}", "new_name": "{proposal}_too"}
!POST /api/v1/proposals/accept {"name": "{proposal}_too"}
!POST /api/v1/ontology/declaration {"name": "timed", "kind": "category"}
!DELETE /api/v1/ontology/declaration?name=timed&version={version}
!PATCH /api/v1/sources/{source} {"paused": true}
!PUT /api/v1/sources/{source}/options {"exclude": ["drafts/"]}
!DELETE /api/v1/sources/{source}
!POST /api/v1/sources {"location": "{home}/text.txt"}
!POST /api/v1/imports?name=facts.csv Another Name,is_a,{category}
!DELETE /api/v1/imports?name=facts.csv`

const commandCalls = `
version
completion bash
status
run --listen 127.0.0.1:0
learn
why {subject} {relation} {object}
why {object} {relation} {subject}
query {pattern}
names {object}
predict {subject} {relation}
rules
read {text}
reader list
mcp
export
taxonomy
discover
source list
proposals list
proposals show {proposal}
proposals beliefs
review
verdicts
check
!extractor examples --relation {relation} -o {home}/examples.json
!extractor train -o {home}/model {home}/examples.json
!extractor eval {home}/model {home}/examples.json
!extractor apply {home}/model {home}/text.txt
!reader use {home}/model
!reader train {home}/examples.jsonl
!reader reset
!backup
!date {subject} {relation} {object} --from 1990
!undo {verdict}
!reject {member} is_a {category}
!accept {member} is_a {category}
!merge {subject} Another
!split {subject} {object}
!proposals reject {proposal}
!proposals restore {proposal}
!proposals rename {proposal} {proposal}_too
!proposals accept {proposal}_too
!source resume {source}
!source pause {source}
!source remove {source}
!source add {home}/text.txt
!import {home}/facts.csv
!restore`

// blanks are what fills the calls. A call is left out if the folder has nothing for one of its blanks.
type blanks map[string]string

var blank = regexp.MustCompile(`\{[a-z]+\}`)

func (b blanks) fit(call string) bool {
	return !slices.ContainsFunc(blank.FindAllString(call, -1), func(name string) bool { _, has := b[name]; return !has })
}

func (b blanks) fill(template string, escape func(string) string) string {
	return blank.ReplaceAllStringFunc(template, func(name string) string { return escape(b[name]) })
}

// chooseBlanks takes the largest category and relation, and writes the calls' files to home.
func chooseBlanks(d *daemon.Daemon, home string) (blanks, error) {
	counts, noCounts := d.KB.Counts()
	sources, noSources := d.KB.Sources()
	proposals, noProposals := d.SelectProposals("", "")
	verdicts, noVerdicts := d.KB.VerdictLog()
	token, noToken := d.Token()
	if err := cmp.Or(noCounts, noSources, noProposals, noVerdicts, noToken); err != nil {
		return nil, err
	}
	var member, pair kb.Fact
	bySize := func(x, y string) int { return cmp.Or(counts[x].Beliefs-counts[y].Beliefs, cmp.Compare(x, y)) }
	for _, group := range slices.SortedFunc(maps.Keys(counts), bySize) {
		page, err := d.KB.Find(kb.Query{Predicate: group, Limit: 20})
		if err != nil {
			return nil, err
		}
		for _, b := range page.Beliefs {
			if b.Predicate == kb.IsA {
				member = b.Fact
			} else if b.Object.Kind == kb.KindEntity {
				pair = b.Fact
			}
		}
	}
	if member.Predicate == "" || pair.Predicate == "" {
		return nil, errors.New("it needs beliefs of a category and of a relation")
	}
	sentence := pair.Subject.Name + " " + d.Ontology().Verb(pair.Predicate) + " " + pair.Object.Name + "."
	b := blanks{
		"{subject}": pair.Subject.Name, "{relation}": pair.Predicate, "{object}": pair.Object.Name, "{text}": sentence, "{version}": "",
		"{member}": member.Subject.Name, "{category}": member.Object.Name, "{verdict}": strconv.Itoa(len(verdicts) + 1), "{home}": home, "{token}": token,
		"{pattern}": "?x " + pair.Predicate + " ?y . ?x is_a " + d.Ontology().Relation(pair.Predicate).Domain,
	}
	if len(proposals) > 0 {
		b["{proposal}"] = proposals[0].Name
	}
	if len(sources) > 0 {
		b["{source}"] = strconv.FormatUint(sources[0].ID, 10)
	}
	var err error
	example, _ := json.Marshal(map[string]any{"text": sentence, "triples": [][]string{{pair.Subject.Name, pair.Predicate, pair.Object.Name}}})
	for name, content := range map[string]string{"text.txt": sentence, "examples.jsonl": string(example), "facts.csv": "Another Name,is_a," + member.Object.Name} {
		err = errors.Join(err, os.WriteFile(filepath.Join(home, name), []byte(content), 0o600))
	}
	return b, err
}
