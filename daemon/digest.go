package daemon

import "nell/kb"

// manyDocuments take about 10 ms to list and hash.
const manyDocuments = 100_000

// digest is what Status needs of the inputs, kept until their revision changes.
type digest struct {
	revision, fingerprint uint64
	// held counts a document once for each item that has it, and documents only once.
	documents, held int
	// An estimated digest has no fingerprint, and takes every new document for no copy.
	estimated bool
}

// digestOf gives an estimate while a large corpus is ahead of the loop, whose next
// look at the inputs ends that. So a page costs the same whatever is being read.
func (d *Daemon) digestOf(view *kb.Snapshot) (*digest, error) {
	revision, err := view.Revision()
	last := d.digest.Load()
	if err != nil || last != nil && last.revision == revision {
		return last, err
	}
	held, err := heldDocuments(view)
	if err != nil {
		return nil, err
	}
	if last != nil && d.Running() && held >= max(last.held, manyDocuments) {
		return &digest{documents: last.documents + held - last.held, estimated: true}, nil
	}
	_, now, err := d.readInputs(view)
	return now, err
}

func heldDocuments(view *kb.Snapshot) (held int, err error) {
	sources, err := view.Sources()
	for _, source := range sources {
		held += source.Documents
	}
	return held, err
}

// briefInputs also brings the digest up to date.
func (d *Daemon) briefInputs() (*kb.Inputs, error) {
	view, err := d.KB.Snapshot()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	in, _, err := d.readInputs(view)
	return in, err
}

func (d *Daemon) readInputs(view *kb.Snapshot) (*kb.Inputs, *digest, error) {
	in, err := view.BriefInputs()
	if err != nil {
		return nil, nil, err
	}
	now := &digest{revision: in.Revision, fingerprint: in.Fingerprint, documents: len(in.Documents)}
	if now.held, err = heldDocuments(view); err != nil {
		return nil, nil, err
	}
	for { // a slower reader of an earlier moment must not replace it
		if last := d.digest.Load(); last != nil && last.revision >= now.revision || d.digest.CompareAndSwap(last, now) {
			return in, now, nil
		}
	}
}
