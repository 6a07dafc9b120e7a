// Package seeds embeds what NELL needs to start with no files of the user's:
// a general ontology, and a small sample site to learn from.
package seeds

import (
	"embed"
	"io/fs"
)

// OntologyName names Ontology in messages.
const OntologyName = "general.yaml"

// Ontology is the built-in ontology file. Callers must not change it.
//
//go:embed general.yaml
var Ontology []byte

//go:embed sample
var files embed.FS

// Sample is a site of HTML pages, all in its root and linked from index.html.
// Its facts are true, but it was written to be learned from, so it says nothing
// of how well NELL reads other text.
var Sample, _ = fs.Sub(files, "sample") // Sub fails only for a malformed path
