package recall

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"nell/internal/service/annotate"
)

// floors are at least 0.05 under the measured scores, on the domains that are quick to learn.
var floors = []struct {
	domain, kind        string
	pretrained, compact Score
}{
	{"tekgen-space", "relation", Score{Precision: 0.9, Recall: 0.36}, Score{Precision: 0.9, Recall: 0.22}},
	{"tekgen-nature", "relation", Score{Precision: 0.77, Recall: 0.24}, Score{Precision: 0.68, Recall: 0.2}},
	{"crossner-music", "category", Score{Precision: 0.71, Recall: 0.42}, Score{Precision: 0.68, Recall: 0.22}},
}

// TestLearningKeepsItsFloorsOnRealText runs the lab's own binary, since a test binary has no pretrained encoder.
func TestLearningKeepsItsFloorsOnRealText(t *testing.T) {
	benchDirectory, modelDirectory := filepath.Join(os.Getenv("NELL_TEST_SHARED"), "bench"), os.Getenv("NELL_TEST_MODEL")
	if os.Getenv("NELL_TEST_SHARED") == "" || modelDirectory == "" {
		t.Skip("NELL_TEST_SHARED and NELL_TEST_MODEL do not name the shared data and the pretrained encoder")
	}
	executable := filepath.Join(t.TempDir(), "nell-lab")
	if output, err := exec.Command("go", "build", "-o", executable, "nell/cmd/nell-lab").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, floor := range floors {
		domains, err := ListDomains(filepath.Join(benchDirectory, "domains"), []string{floor.domain})
		if err != nil {
			t.Fatal(err)
		}
		for model, expected := range map[string]Score{modelDirectory: floor.pretrained, "none": floor.compact} {
			config := Config{LearnCommand: []string{executable, "recall-job"}, ScorerPath: filepath.Join(benchDirectory, "score-domain")}
			config.Settings.Model = annotate.ModelChoice(model)
			result, err := RunDomain(t.Context(), config, domains[0])
			if err != nil {
				t.Fatal(err)
			}
			if actual := result.Scores[floor.kind]; actual.Precision < expected.Precision || actual.Recall < expected.Recall {
				t.Errorf("%s with model %s: precision %.2f and recall %.2f, expected at least %.2f and %.2f",
					floor.domain, model, actual.Precision, actual.Recall, expected.Precision, expected.Recall)
			}
		}
	}
}
