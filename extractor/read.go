package extractor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"nell/crawler/extract"
	"nell/internal/bounded"
	"nell/internal/records"
	"nell/text"
	"nell/text/parse"
)

// maxFileBytes is the most that a labelled file may hold, unpacked.
const maxFileBytes = 1 << 30

// errUnmarked is the error of a file that marks no entities in any known format.
var errUnmarked = errors.New("this is not brat's, SemEval's or DocRED's format")

var startsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

// Read reads labelled documents from a file of SemEval's or DocRED's format,
// perhaps gzipped; from a brat file and its partner; or from a folder of brat files.
// The language cuts running text into words.
func Read(path string, language *parse.Model) ([]Document, error) {
	analyzer := language.NewAnalyzer()
	annotations, err := bratFiles(path)
	if err != nil {
		return nil, err
	}
	var documents []Document
	for _, file := range annotations {
		d, err := readBratPair(file, analyzer)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", file, err)
		}
		documents = append(documents, d)
	}
	if annotations != nil {
		return documents, nil
	}
	data, err := ReadText(path)
	switch {
	case err != nil:
	case startsJSON.Match(data):
		documents, err = ReadDocRED(data)
	case semevalTag.Match(data):
		documents, err = readSemEval(data, analyzer)
	default:
		err = errUnmarked
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return documents, nil
}

// ReadAny is Read, but takes a .txt file that marks no entities as plain text.
func ReadAny(path string, language *parse.Model) ([]Document, error) {
	documents, err := Read(path, language)
	if !errors.Is(err, errUnmarked) || !strings.EqualFold(filepath.Ext(path), ".txt") {
		return documents, err
	}
	source, err := ReadText(path)
	return []Document{FromText(filepath.Base(path), string(source), language)}, err
}

// bratFiles returns the .ann files that a path stands for.
func bratFiles(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if file, ok := partner(path, ".ann"); ok && (file == path || strings.EqualFold(filepath.Ext(path), ".txt")) {
			files = []string{file}
		}
		return files, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".ann") && !strings.HasPrefix(entry.Name(), "._") {
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	if err == nil && files == nil {
		err = fmt.Errorf("the folder %s has none of brat's .ann files: name other files one by one", path)
	}
	return files, err
}

// partner finds the file beside path that has another extension, in either case.
func partner(path, extension string) (string, bool) {
	for _, e := range []string{extension, strings.ToUpper(extension)} {
		file := strings.TrimSuffix(path, filepath.Ext(path)) + e
		if _, err := os.Stat(file); err == nil {
			return file, true
		}
	}
	return "", false
}

func readBratPair(path string, analyzer *text.Analyzer) (Document, error) {
	file, ok := partner(path, ".txt")
	if !ok {
		return Document{}, errors.New("its .txt file is missing")
	}
	source, err := ReadText(file)
	if err != nil {
		return Document{}, err
	}
	annotations, err := ReadText(path)
	if err != nil {
		return Document{}, err
	}
	d, err := readBrat(string(source), annotations, analyzer)
	d.ID = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return d, err
}

// ReadText returns a file's contents as UTF-8.
func ReadText(path string) ([]byte, error) {
	data, err := bounded.ReadFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return extract.Input{Body: data}.Decoded()
}

func lines(data []byte) []string { return strings.Split(string(records.UnixLines(data)), "\n") }
