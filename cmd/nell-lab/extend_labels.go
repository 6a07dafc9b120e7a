package main

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nell/daemon"
)

//go:embed labels/*_proposals.tsv
var proposalLabels embed.FS

// topProposals is how many of each kind are judged.
const topProposals = 50

// readProposalLabels returns whether each labelled proposal for an ontology is
// valid. The columns are ontology, name, model_labelled_valid and note.
func readProposalLabels(kind, ontologyName string) (map[string]bool, error) {
	text, err := proposalLabels.ReadFile("labels/" + kind + "_proposals.tsv")
	valid := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); len(cells) > 2 && cells[0] == ontologyName {
			valid[cells[1]] = cells[2] == "yes"
		}
	}
	return valid, err
}

// judgeTop looks the best proposals of each kind up in the labels. One without a
// label counts as invalid.
func (r extendRun) judgeTop(ontologyName, prefix string, proposals []daemon.Proposal) error {
	for _, kind := range []string{"relation", "category"} {
		labels, err := readProposalLabels(kind, ontologyName)
		if err != nil {
			return err
		}
		ofKind := slices.DeleteFunc(slices.Clone(proposals), func(p daemon.Proposal) bool { return p.Kind != kind })
		top := ofKind[:min(len(ofKind), topProposals)]
		var valid, sound, soundValid int
		var unlabelled []string
		for _, p := range top {
			isValid, labelled := labels[p.Name]
			if !labelled {
				unlabelled = append(unlabelled, p.Name)
			}
			valid, sound, soundValid = valid+countOf(isValid), sound+countOf(p.Sound), soundValid+countOf(p.Sound && isValid)
		}
		fmt.Printf("%s: %d of the top %d %s proposals are valid, and %d of the %d sound ones. Unlabelled: %v\n",
			ontologyName, valid, len(top), kind, soundValid, sound, unlabelled)
		r.figures[prefix+kind+"_proposals_valid"] = float64(valid) / float64(max(1, len(top)))
		r.figures[prefix+kind+"_proposals_unlabelled"] = float64(len(unlabelled))
		if r.Out == "" {
			continue
		}
		text, err := json.MarshalIndent(ofKind, "", " ")
		if err := errors.Join(err, os.WriteFile(filepath.Join(r.Out, ontologyName+"."+kind+".json"), text, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func countOf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
