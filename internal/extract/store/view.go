package store

import (
	"errors"
	"fmt"
	"os"

	"github.com/edsrzf/mmap-go"

	"nell/internal/extract"
)

// View is one model's annotations at one moment. It is safe for concurrent use.
type View struct {
	files []mappedFile
	// records has the last record of each key.
	records map[Key]record
}

type mappedFile struct {
	batchFile
	mapping   mmap.MMap
	records   []record
	isDamaged bool
}

// OpenView maps the files of modelID and verifies their checksums. Close the result.
func (s *Store) OpenView(modelID string) (*View, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.openView(hashModelID(modelID))
}

// openView needs mu.
func (s *Store) openView(modelHash string) (*View, error) {
	files, err := s.listFiles(modelHash)
	if err != nil {
		return nil, err
	}
	view := &View{records: map[Key]record{}}
	for _, file := range files {
		mapped, err := mapFile(file)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("read annotations: %w", err), view.Close())
		}
		view.files = append(view.files, mapped)
		for _, r := range mapped.records {
			view.records[r.getKey()] = r
		}
	}
	return view, nil
}

func mapFile(file batchFile) (mappedFile, error) {
	mapped := mappedFile{batchFile: file, isDamaged: true}
	if file.size == 0 { // an empty file cannot be mapped
		return mapped, nil
	}
	handle, err := os.Open(file.path)
	if err != nil {
		return mapped, err
	}
	defer handle.Close()
	if mapped.mapping, err = mmap.Map(handle, mmap.RDONLY, 0); err != nil {
		return mapped, fmt.Errorf("map %s: %w", file.path, err)
	}
	mapped.records, mapped.isDamaged = parseFile(mapped.mapping)
	return mapped, nil
}

// FindAnnotation returns the annotation of the sentence with key.
func (v *View) FindAnnotation(key Key) (annotation extract.Annotation, found bool) {
	r, found := v.records[key]
	if found {
		annotation = r.decodeAnnotation()
	}
	return annotation, found
}

// Close unmaps the files. It may be called again.
func (v *View) Close() (err error) {
	for i := range v.files {
		err = errors.Join(err, v.files[i].unmap())
	}
	v.files, v.records = nil, nil
	return err
}

func (f *mappedFile) unmap() error {
	if f.mapping == nil {
		return nil
	}
	return f.mapping.Unmap()
}
