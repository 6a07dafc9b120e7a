package annotate

import (
	"nell/internal/extract"
	"nell/internal/extract/encoder"
	"nell/internal/extract/modelhub"
)

// Catalog describes the two models.
type Catalog struct {
	// Pretrained lists the files of the pretrained encoder. It is nil if there is none.
	Pretrained     *modelhub.Model
	PretrainedID   string
	LoadPretrained func(directory string) (extract.Extractor, error)
	// Compact needs no files.
	Compact extract.Extractor
	// PretrainedSpeed and CompactSpeed are in words per CPU-second. They decide what
	// counts as long work, so that the decision is the same on every machine.
	PretrainedSpeed, CompactSpeed int64
}

// NewBuiltInCatalog returns the models of package encoder.
func NewBuiltInCatalog() *Catalog {
	return &Catalog{
		Pretrained: &encoder.Pretrained, PretrainedID: encoder.PretrainedID(), LoadPretrained: encoder.LoadPretrained,
		Compact: encoder.Compact(), PretrainedSpeed: 2_500, CompactSpeed: 25_000,
	}
}
