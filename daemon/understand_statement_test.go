package daemon

import (
	"slices"
	"testing"

	"nell/internal/fiction"
)

func TestReadingEncodesWithoutDownloadOrTraining(t *testing.T) {
	f := newEncodingFixture(t, 10, nil)
	const text = "Zorvath is a city."
	read := func(request ReadRequest) *Reading {
		request.Text = text
		return must(f.Understand(t.Context(), request))
	}
	if result := read(ReadRequest{}); result.Encoder != f.hub.Compact.ID() || result.EncodedBytes != len(text) || f.hub.RequestCount.Load() > 0 {
		t.Errorf("before the download: encoder %q, %d bytes, %d requests", result.Encoder, result.EncodedBytes, f.hub.RequestCount.Load())
	}
	if f.hub.Compact.TakeCounts()[fiction.City(0)] == 0 {
		t.Error("the heads were not initialized from the seeds")
	}
	f.settle()
	f.reopen()
	f.hub.Pretrained.TakeCounts()
	size := f.annotator.GetSize()
	result := read(ReadRequest{})
	if counts := f.hub.Pretrained.TakeCounts(); result.Encoder != f.hub.Pretrained.ID() || counts[text] != 1 || counts[fiction.City(0)] > 0 || f.annotator.GetSize() != size {
		t.Errorf("with stored heads: encoder %q encoded %v", result.Encoder, counts)
	}
	for _, request := range []ReadRequest{{Pipeline: "names"}, {Only: "clauses"}} {
		if result := read(request); result.Encoder != "" || len(f.hub.Pretrained.TakeCounts()) > 0 {
			t.Errorf("%+v ran the encoder", request)
		}
	}
}

func TestReadingGivesEachCoordinatedObject(t *testing.T) {
	var objects []string
	result := must(newReadingDaemon(t).Understand(t.Context(), ReadRequest{Text: "Germany borders Poland, Austria and Belgium"}))
	for _, s := range result.Statements {
		if s.Fact.Predicate == "borders" && s.Stance == StanceNew && s.Spans[0].In(result.Text) == "Germany" {
			objects = append(objects, s.Spans[1].In(result.Text))
		}
	}
	if !slices.Equal(objects, []string{"Poland", "Austria", "Belgium"}) {
		t.Errorf("got %q from %+v", objects, result.Statements)
	}
}
