package annotate_test

import (
	"errors"
	"strings"
	"testing"

	"nell/internal/service/annotate"
	"nell/internal/service/annotate/annotatetest"
)

// The tests of plans and encoding need a corpus, and are in package daemon.

func TestDownloadIsAnnounced(t *testing.T) {
	hub := annotatetest.StartHub(t)
	var notice string
	var doneBytes int64
	service := annotate.Open(t.TempDir(), annotate.Config{
		Model: annotate.ModelAuto, Catalog: hub.Catalog,
		StartProgress: func(_, _ string, _ int64, text string) annotate.Progress {
			notice = text
			return annotate.Progress{Update: func(done, _ int64) { doneBytes = done }, End: func() {}}
		},
	})
	_, err := service.GetExtractor(t.Context(), true)
	if err := errors.Join(err, service.Download(t.Context())); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(notice, annotatetest.Repository+" (29 B)") || doneBytes != 29 {
		t.Errorf("notice %q, %d bytes", notice, doneBytes)
	}
}

func TestTestBinariesHaveNoPretrainedEncoder(t *testing.T) {
	hub := annotatetest.StartHub(t)
	for _, test := range []struct {
		catalog       *annotate.Catalog
		expectedCount int
	}{{nil, 1}, {hub.Catalog, 2}} {
		extractors, err := annotate.ListExtractors(t.Context(), annotate.Config{Model: annotate.ModelAuto, Catalog: test.catalog})
		if err != nil || len(extractors) != test.expectedCount || (hub.RequestCount.Load() > 0) != (test.catalog != nil) {
			t.Errorf("%d extractors after %d requests, expected %d: %v", len(extractors), hub.RequestCount.Load(), test.expectedCount, err)
		}
	}
}
