package crawler

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"

	"nell/corpus"
	"nell/crawler/extract"
)

// format is one kind of input. It either is a document or holds many.
type format struct {
	extensions, mediaTypes []string
	extract                extractor
	split                  func(f File, r *bufio.Reader, emit func(job) bool) error
}

type extractor func(context.Context, extract.Input) (corpus.Document, error)

// quick adapts a format whose reading is too short to need interrupting.
func quick(read func(extract.Input) (corpus.Document, error)) extractor {
	return func(_ context.Context, in extract.Input) (corpus.Document, error) { return read(in) }
}

var (
	htmlFormat = &format{
		extensions: []string{".html", ".htm", ".xhtml", ".shtml"}, mediaTypes: []string{"text/html", "application/xhtml+xml"},
		extract: quick(extract.HTML),
	}
	textFormat = &format{extensions: []string{".txt", ".text"}, mediaTypes: []string{"text/plain"}, extract: quick(extract.Text)}
	warcFormat = &format{extensions: []string{".warc", ".wet"}}
	formats    = []*format{
		htmlFormat, textFormat, warcFormat,
		{extensions: []string{".md", ".markdown"}, mediaTypes: []string{"text/markdown"}, extract: quick(extract.Markdown)},
		{extensions: []string{".csv", ".tsv"}, mediaTypes: []string{"text/csv", "text/tab-separated-values"}, extract: quick(extract.CSV)},
		{extensions: []string{".pdf"}, mediaTypes: []string{"application/pdf"}, extract: extract.PDF},
		{
			extensions: []string{".docx"}, mediaTypes: []string{"application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
			extract: quick(extract.DOCX),
		},
		{extensions: []string{".jsonl", ".ndjson", ".json"}, split: splitJSONLines},
	}
)

// An archive's records have formats too, so this cannot stand in the declaration.
func init() { warcFormat.split = splitWARC }

// formatOf chooses a format by the media type, else by the name's extension,
// and for a name with none by how the content begins.
func formatOf(contentType, name string, start []byte) (*format, error) {
	mediaType, _, _ := mime.ParseMediaType(strings.Split(contentType, ";")[0])
	name = strings.ToLower(name)
	for _, packed := range []string{".gz", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, packed)
	}
	extension := path.Ext(name)
	byName := findFormat(func(f *format) []string { return f.extensions }, extension)
	byType := findFormat(func(f *format) []string { return f.mediaTypes }, mediaType)
	// Servers call any text plain, and anything that they do not know a stream.
	vague := mediaType == "" || mediaType == "application/octet-stream" || strings.HasSuffix(mediaType, "gzip")
	switch {
	case byName != nil && (vague || byType == textFormat):
		return byName, nil
	case byType != nil:
		return byType, nil
	case !vague:
		return nil, fmt.Errorf("%w: NELL does not read %s", errUnsupported, mediaType)
	case bytes.HasPrefix(start, []byte("WARC/")):
		return warcFormat, nil
	case extension == "" || strings.ContainsAny(extension, " 0123456789") || contentType != "":
		return formatOf(strings.Replace(http.DetectContentType(start), "octet-stream", "binary", 1), "", nil)
	}
	return nil, fmt.Errorf("%w: NELL does not read %s files%s", errUnsupported, extension, otherUse(extension))
}

// otherUse says where a file goes that is no document, but that NELL takes in another way.
func otherUse(extension string) string {
	switch extension {
	case ".yaml", ".yml":
		return " as documents; an ontology goes after --ontology"
	case ".ttl", ".nt", ".nq", ".owl", ".rdf", ".xlsx":
		return " as documents; `nell import` takes facts and ontologies"
	}
	return ""
}

func findFormat(keys func(*format) []string, key string) *format {
	for _, f := range formats {
		if slices.Contains(keys(f), key) {
			return f
		}
	}
	return nil
}

// extractBody reads one document whose format is still to be found.
func extractBody(ctx context.Context, in extract.Input, name string) (corpus.Document, error) {
	f, err := formatOf(in.ContentType, name, in.Body)
	if err != nil {
		return corpus.Document{}, err
	}
	if f.extract == nil {
		return corpus.Document{}, fmt.Errorf("%w: it is an archive; save it, and add the file as a source", errUnsupported)
	}
	return f.extract(ctx, in)
}
