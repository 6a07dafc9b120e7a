package daemon

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnotherBuildOfTheSameVersionLearnsAgain(t *testing.T) {
	older := filepath.Join(t.TempDir(), "nell")
	noError(os.WriteFile(older, []byte("another engine"), 0o600))
	for version, same := range map[string]bool{"v1.0.0": true, "v1.0.0+dirty": false, "(devel)": false} {
		if got := identifyBuild(version, older) == identifyBuild(version, must(os.Executable())); got != same {
			t.Errorf("two programs of %s count as one: %t", version, got)
		}
	}

	g := newGazetteer(t, 12)
	own := build
	build = identifyBuild("(devel)", older)
	g.settle()
	build = own
	if g.restart(); must(g.Status()).Settled {
		t.Error("another build's beliefs count as settled")
	}
}
