package daemon

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nell/internal/fiction"
	"nell/kb"
)

const (
	flowsThrough   = "river_flows_through_country"
	atlasCountries = 40
)

// newRiverAtlas is a gazetteer whose documents also say where the rivers flow, which
// its ontology has no relation for.
func newRiverAtlas(t *testing.T) *gazetteer {
	g := newGazetteer(t, atlasCountries)
	g.Settings.Trials = DefaultTrials
	for n := range atlasCountries {
		g.addNote(n, fmt.Sprintf("The %s flows through %s. In spring the %[1]s still flows through %[2]s.", fiction.River(n), fiction.Country(n)))
	}
	return g
}

func (g *gazetteer) notePath(n int) string {
	return filepath.Join(g.folder, fmt.Sprintf("note%d.txt", n))
}

func (g *gazetteer) addNote(n int, text string) {
	noError(os.WriteFile(g.notePath(n), []byte(text), 0o600))
}

func (g *gazetteer) trialBeliefs(filter TrialFilter) (beliefs []kb.Belief) {
	for b, err := range g.TrialBeliefs(filter) {
		noError(err)
		beliefs = append(beliefs, b)
	}
	return beliefs
}

func (g *gazetteer) proposedRelations(status string) (names []string) {
	for _, p := range must(g.SelectProposals(kindRelation, status)) {
		names = append(names, p.Name)
	}
	return names
}

func (g *gazetteer) everythingExported() string {
	var out bytes.Buffer
	for _, candidates := range []bool{false, true} {
		noError(g.Export(g.t.Context(), &out, ExportOptions{Format: "jsonl", Candidates: candidates}))
	}
	return out.String()
}

func TestSoundProposalIsTriedApartFromTheUsersPredicates(t *testing.T) {
	g := newRiverAtlas(t)
	plain := g.twin()
	plain.Settings.Trials = 0
	g.settle()
	plain.settle()
	if got := g.proposedRelations(""); !slices.Equal(got, []string{flowsThrough}) {
		t.Fatalf("proposed %q; the capitals are known, though the other way round", got)
	}
	p := must(g.Proposal("River flows through country"))
	if p.Status != ProposalSelfAdded || !p.Functional || len(p.SeedPairs) != 12 || len(p.Evidence) == 0 || must(plain.Proposal(flowsThrough)).Status != ProposalOpen {
		t.Errorf("%+v", p.Brief())
	}
	beliefs := g.trialBeliefs(TrialFilter{Proposal: flowsThrough})
	if len(beliefs) != atlasCountries || slices.ContainsFunc(beliefs, func(b kb.Belief) bool {
		return b.Origin != kb.OriginSelfAdded || b.Confidence == 1 && b.Evidence == nil
	}) {
		t.Errorf("the trial gave %d beliefs: %+v", len(beliefs), beliefs)
	}
	if !bytes.Equal(must(os.ReadFile(g.ontologyPath)), fiction.Ontology()) || g.Ontology().Has(flowsThrough) {
		t.Error("the trial changed the ontology")
	}
	// A further round goes on from the pass that the trial has borrowed from.
	for range 2 {
		if g.everythingExported() != plain.everythingExported() {
			t.Fatal("the user's beliefs differ with and without the trial")
		}
		must(g.Learn(t.Context(), LearnOptions{Iterations: 1}))
		must(plain.Learn(t.Context(), LearnOptions{Iterations: 1}))
	}
}

func TestProposalsDependOnNeitherArrivalNorRestarts(t *testing.T) {
	g := newRiverAtlas(t)
	late := must(os.ReadFile(g.notePath(7)))
	noError(os.Remove(g.notePath(7)))
	g.settle()
	g.addNote(7, string(late))
	g.settle()

	// This one has settled beliefs when the trials become due, and no pass in memory.
	other := g.twin()
	other.settle()
	other.restart()
	other.Settings.Trials = DefaultTrials
	if summary := other.settle(); len(summary.Iterations) > 0 {
		t.Errorf("proposing made iterations: %+v", summary.Iterations)
	}
	if !reflect.DeepEqual(must(g.KB.Proposals()), must(other.KB.Proposals())) || !reflect.DeepEqual(g.trialBeliefs(TrialFilter{}), other.trialBeliefs(TrialFilter{})) {
		t.Error("the proposals or their trials differ")
	}
}

func TestRejectedProposalIsTakenBackAndStaysAway(t *testing.T) {
	g := newRiverAtlas(t)
	g.settle()
	must(g.RejectProposal("Ada", flowsThrough))
	for b, err := range g.KB.TrialBeliefs(flowsThrough, "") {
		noError(err)
		t.Fatalf("%v is still stored", b.Fact)
	}
	// It comes back in other words, the other way round, and with other members.
	for n := range atlasCountries {
		g.addNote(n, fmt.Sprintf("%s depends on the %s. Today %[1]s needs the %[2]s.", fiction.Country(n), fiction.River(n)))
	}
	for n := range 5 {
		noError(os.Remove(g.notePath(n)))
	}
	g.settle()
	const again = "country_depends_on_river"
	if !slices.ContainsFunc(must(g.KB.Proposals()), func(p kb.Proposed) bool { return p.Name == again && p.Sound && p.Learned == 0 }) {
		t.Fatalf("it did not come back, or was tried: %+v", must(g.KB.Proposals()))
	}
	if got := g.proposedRelations(""); len(got) > 0 || must(g.Proposal(flowsThrough)).RejectedBy != "Ada" {
		t.Errorf("offered %q", got)
	}
	must(g.RestoreProposal("", flowsThrough))
	if got := g.proposedRelations(ProposalOpen); len(got) != 1 || len(g.proposedRelations(ProposalRejected)) > 0 {
		t.Errorf("restored %q", got)
	}
}

func TestRenameLastsAndAcceptWritesTheOntology(t *testing.T) {
	g := newRiverAtlas(t)
	g.settle()
	for _, bad := range []string{" ", "city", "Country-Capital", "is_a"} {
		if _, err := g.RenameProposal("", flowsThrough, bad); err == nil {
			t.Errorf("renamed to %q", bad)
		}
	}
	must(g.RenameProposal("", flowsThrough, "river in"))
	g.write(3, 1)
	g.settle()
	if beliefs := g.trialBeliefs(TrialFilter{Proposal: "river_in", Entity: fiction.Country(20)}); len(beliefs) != 1 || beliefs[0].Predicate != "river_in" {
		t.Errorf("%+v", beliefs)
	}
	must(g.AcceptProposal("", "river_in", "river_in_country"))
	if _, err := g.AcceptProposal("", "river_in", ""); !errors.Is(err, kb.ErrNotFound) || len(g.proposedRelations("")) > 0 {
		t.Errorf("accepted twice: %v", err)
	}
	if text := must(os.ReadFile(g.ontologyPath)); !bytes.HasPrefix(text, fiction.Ontology()) || !strings.Contains(string(text), "arg1 flows through arg2") {
		t.Errorf("the file is now:\n%s", text)
	}
	if g.settle(); !g.believes(fiction.River(30), "river_in_country", fiction.Country(30)) || len(g.proposedRelations("")) > 0 {
		t.Error("the accepted relation is not learned, or is proposed again")
	}
}

func TestRejectionSparesANarrowerProposalBesideIt(t *testing.T) {
	g := newGazetteer(t, 0)
	members := []string{"Arno", "Brenta", "Cher", "Doubs"}
	noError(g.KB.SetProposals([]kb.Proposed{
		{Proposal: kb.Proposal{Name: "stream", Members: members}}, {Proposal: kb.Proposal{Name: "creek", Members: members[:2]}},
	}, kb.Basis{}, 0))
	must(g.RejectProposal("", "stream"))
	if open := must(g.SelectProposals("", "")); len(open) != 1 || open[0].Name != "creek" {
		t.Errorf("%+v", open)
	}
}

func TestAcceptingOrRenamingLeavesLaterSubcategoriesAlone(t *testing.T) {
	g := newGazetteer(t, 0)
	members := []string{"Arno", "Brenta", "Cher", "Doubs"}
	stream, creek := kb.Proposed{Proposal: kb.Proposal{Name: "stream", Members: members}}, kb.Proposed{Proposal: kb.Proposal{Name: "creek", Members: members[:2]}}
	noError(g.KB.SetProposals([]kb.Proposed{stream}, kb.Basis{}, 0))
	must(g.RenameProposal("", "stream", "brook"))
	noError(g.KB.SetProposals([]kb.Proposed{creek, stream}, kb.Basis{}, 0))
	if open := must(g.Proposals()); len(open) != 2 || open[0].Name != "creek" || open[1].Name != "brook" {
		t.Errorf("%+v", open)
	}
	noError(g.KB.SetProposals([]kb.Proposed{stream}, kb.Basis{}, 0))
	must(g.AcceptProposal("", "brook", ""))
	noError(g.KB.SetProposals([]kb.Proposed{creek}, kb.Basis{}, 0))
	if open := must(g.Proposals()); len(open) != 1 {
		t.Errorf("%+v", open)
	}
}

func TestProposalsStopQuotingWithdrawnDocuments(t *testing.T) {
	g := newRiverAtlas(t)
	g.settle()
	for n := range atlasCountries {
		noError(os.Remove(g.notePath(n)))
	}
	g.readAll()
	noError(g.KB.Retract())
	var out bytes.Buffer
	noError(g.ExportTrials(&out, "jsonl", ""))
	if len(must(g.Proposal(flowsThrough)).Evidence) > 0 || out.Len() == 0 || strings.Contains(out.String(), "note") {
		t.Errorf("quotes remain:\n%.500s", &out)
	}
	if g.settle(); len(g.proposedRelations("")) > 0 {
		t.Error("the proposal outlived its documents")
	}
}

func TestCategoryOnTrialLeavesItsRivalsAlone(t *testing.T) {
	g := newGazetteer(t, atlasCountries)
	withoutRivers := slices.DeleteFunc(slices.Collect(bytes.Lines(fiction.Ontology())), func(line []byte) bool {
		return bytes.Contains(line, []byte("river:")) || bytes.Contains(line, []byte(fiction.River(0)))
	})
	noError(os.WriteFile(g.ontologyPath, bytes.Join(withoutRivers, nil), 0o600))
	noError(g.ReloadOntology())
	plain := g.twin()
	g.Settings.Trials = DefaultTrials
	g.settle()
	plain.settle()
	// In so small a world it does not pass the strict test, so we vouch for it.
	proposals := []kb.Proposed{{Proposal: must(g.Proposal("river")).Proposal}}
	proposals[0].Sound = true
	noError(g.tryProposals(t.Context(), g.learner.held, proposals))
	noError(g.KB.SetProposals(proposals, kb.Basis{}, 0))
	if p := must(g.Proposal("river")); p.Status != ProposalSelfAdded || p.Beliefs != atlasCountries {
		t.Errorf("%+v", p.Brief())
	}
	must(g.Learn(t.Context(), LearnOptions{Iterations: 1}))
	must(plain.Learn(t.Context(), LearnOptions{Iterations: 1}))
	if g.everythingExported() != plain.everythingExported() {
		t.Error("the user's beliefs differ with and without the trial")
	}
	must(g.AcceptProposal("", "river", "stream"))
	if g.settle(); !g.believes(fiction.River(33), kb.IsA, "stream") || len(g.trialBeliefs(TrialFilter{})) > 0 {
		t.Error("the accepted category is not learned, or is still on trial")
	}
}
