package extract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"nell/corpus"
	"nell/internal/bounded"
)

// The limits of one PDF.
const (
	MaxPDFTime   = 2 * time.Minute
	maxPDFMemory = 1 << 30
)

// pdfInstances bounds the PDFs read at once, and so their memory.
const pdfInstances = 3

// pdfPool compiles PDFium, which takes seconds, when the first PDF comes. It
// runs as WebAssembly with no file system, in a new instance for each document,
// so that a hang or a crash costs only that document.
var pdfPool = sync.OnceValues(func() (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return new(pdfMemory) })),
		MaxTotal: pdfInstances, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCloseOnContextDone(true).WithMemoryLimitPages(maxPDFMemory >> 16),
	})
})

// pdfMemory is an instance's. It grows in long steps: wazero's short ones would
// leave three times the limit behind as garbage.
type pdfMemory []byte

func (m *pdfMemory) Reallocate(size uint64) []byte {
	if size > uint64(cap(*m)) {
		room := 2 * size
		if room > maxPDFMemory/4 {
			room = maxPDFMemory
		}
		*m = append(make([]byte, 0, room), *m...)
	}
	*m = (*m)[:size]
	return *m
}

func (*pdfMemory) Free() {}

// PDF reads the text of a PDF file. It returns as soon as ctx ends.
func PDF(ctx context.Context, in Input) (corpus.Document, error) {
	type answer struct {
		pages []string
		err   error
	}
	done := make(chan answer, 1)
	// Nothing can stop the compiler, so this goroutine may outlast the call by that long.
	go func() {
		pages, err := pdfPages(ctx, in.Body)
		done <- answer{pages, err}
	}()
	select {
	case <-ctx.Done():
		return corpus.Document{}, fmt.Errorf("read the PDF: %w", ctx.Err())
	case a := <-done:
		if a.err != nil {
			return corpus.Document{}, fmt.Errorf("read the PDF: %w", a.err)
		}
		text := joinPages(a.pages)
		if !hasLetter(text) {
			return corpus.Document{}, fmt.Errorf("%w: it may be a scan, which needs OCR first", ErrNoText)
		}
		return readPlain(in.URL, text)
	}
}

func pdfPages(ctx context.Context, body []byte) (pages []string, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("its parser crashed: %v", p)
		}
	}()
	pool, err := pdfPool()
	if err != nil {
		return nil, err
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, MaxPDFTime)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { _ = instance.Kill() }) // a killed instance fails the calls below
	defer func() {
		if spare() {
			_ = instance.Close() // the text is out, and the instance is never used again
		} else if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = errors.New("it took too long: its limit is 2 minutes")
		}
		if err != nil && strings.Contains(err.Error(), "wasm error") { // with a stack trace that tells a user nothing
			err = errors.New("its parser gave up: it is damaged, or needs more memory than its limit of 1 GiB")
		}
	}()
	document, err := instance.OpenDocument(&requests.OpenDocument{File: &body})
	if err != nil {
		return nil, err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: document.Document})
	if err != nil {
		return nil, err
	}
	size := 0
	for i := range count.PageCount {
		text, err := pdfPageText(instance, requests.Page{ByIndex: &requests.PageByIndex{Document: document.Document, Index: i}})
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		if pages, size = append(pages, text), size+len(text); size > MaxBytes {
			return nil, bounded.TooLarge(MaxBytes)
		}
	}
	return pages, nil
}

// pdfPageText returns a page's text in the order in which it is drawn, unless
// that runs across columns.
func pdfPageText(instance pdfium.Pdfium, page requests.Page) (text string, err error) {
	loaded, err := instance.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	handle := loaded.TextPage
	defer func() {
		_, closing := instance.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: handle})
		err = errors.Join(err, closing)
	}()
	count, err := instance.FPDFText_CountRects(&requests.FPDFText_CountRects{TextPage: handle, Count: -1})
	if err != nil {
		return "", err
	}
	var runs []box
	for i := range count.Count {
		r, err := instance.FPDFText_GetRect(&requests.FPDFText_GetRect{TextPage: handle, Index: i})
		if err != nil {
			return "", err
		}
		runs = append(runs, box{r.Left, r.Top, r.Right, r.Bottom})
	}
	regions := columnRegions(runs)
	if regions == nil {
		whole, err := instance.GetPageText(&requests.GetPageText{Page: page})
		if err != nil {
			return "", err
		}
		return whole.Text, nil
	}
	for _, r := range regions {
		part, err := instance.FPDFText_GetBoundedText(&requests.FPDFText_GetBoundedText{TextPage: handle, Left: r.left, Top: r.top, Right: r.right, Bottom: r.bottom})
		if err != nil {
			return "", err
		}
		if part.Text != "" {
			text += part.Text + "\n"
		}
	}
	return text, nil
}
