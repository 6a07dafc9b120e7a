package annotate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ModelChoice is ModelAuto, ModelNone, or the directory of a local copy of the
// pretrained encoder. The zero value never downloads: it means the compact encoder
// if the data directory last used that by choice, and else the best model on this machine.
type ModelChoice string

const (
	// ModelAuto is the pretrained encoder, downloaded if necessary, or else the compact one.
	ModelAuto ModelChoice = "auto"
	// ModelNone is the compact encoder.
	ModelNone ModelChoice = "none"
)

// IsDirectory reports whether the choice names a directory.
func (c ModelChoice) IsDirectory() bool { return c != "" && c != ModelAuto && c != ModelNone }

// UnmarshalText makes a directory absolute, and rejects one that does not exist.
func (c *ModelChoice) UnmarshalText(text []byte) error {
	if *c = ModelChoice(text); !c.IsDirectory() {
		return nil
	}
	directory := string(text)
	if relative, found := strings.CutPrefix(directory, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			directory = filepath.Join(home, relative)
		}
	}
	directory, err := filepath.Abs(directory)
	if err != nil {
		return err
	}
	if info, err := os.Stat(directory); err != nil || !info.IsDir() {
		return fmt.Errorf("%q is not a directory: give auto, none, or the directory that holds the model's files", text)
	}
	*c = ModelChoice(directory)
	return nil
}
