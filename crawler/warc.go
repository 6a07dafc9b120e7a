package crawler

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/http/httputil"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"

	"nell/corpus"
	"nell/crawler/extract"
	"nell/internal/bounded"
)

// maxHeaderBytes bounds the header of a WARC record.
const maxHeaderBytes = 1 << 20

// errEndOfArchive is an end between two records, and so no damage.
var errEndOfArchive = errors.New("end of the archive")

// Capture is a response, resource or conversion record of a WARC file.
type Capture struct {
	URL         string
	contentType string
	// block is nil if it is too large.
	block []byte
}

// Captures returns the records of a WARC file (ISO 28500) that hold content. An error ends it.
//
// A record is a version line, a header in the syntax of HTTP, and a block of
// Content-Length bytes. net/textproto reads that without the digests and the
// temporary files that a full WARC library makes of every block.
func Captures(r *bufio.Reader) iter.Seq2[Capture, error] {
	return func(yield func(Capture, error) bool) {
		for number := 1; ; number++ {
			header, length, err := readWARCHeader(r)
			if errors.Is(err, errEndOfArchive) {
				return
			}
			kind := strings.ToLower(header.Get("WARC-Type"))
			c := Capture{URL: strings.Trim(header.Get("WARC-Target-URI"), "<>"), contentType: header.Get("Content-Type")}
			wanted := (kind == "response" || kind == "resource" || kind == "conversion") && !strings.HasPrefix(c.URL, "dns:") && !strings.HasPrefix(c.URL, "metadata:")
			if err == nil && wanted && length <= extract.MaxBytes {
				c.block = make([]byte, length)
				_, err = io.ReadFull(r, c.block)
			} else if err == nil {
				_, err = io.CopyN(io.Discard, r, length)
			}
			if err != nil {
				yield(c, fmt.Errorf("it is damaged or cut short at record %d: %w", number, err))
				return
			}
			if wanted && !yield(c, nil) {
				return
			}
		}
	}
}

// splitWARC emits a job for each capture.
func splitWARC(_ File, r *bufio.Reader, emit func(job) bool) error {
	for c, err := range Captures(r) {
		if err != nil || !emit(job{size: len(c.block), run: c.read}) {
			return err
		}
	}
	return nil
}

// readWARCHeader returns the next header and the length of its block, or errEndOfArchive.
func readWARCHeader(r *bufio.Reader) (textproto.MIMEHeader, int64, error) {
	var lines []byte
	for {
		line, err := r.ReadSlice('\n')
		blank := len(bytes.TrimSpace(line)) == 0
		switch {
		case err == io.EOF && blank && lines == nil:
			return nil, 0, errEndOfArchive
		case err == io.EOF:
			return nil, 0, io.ErrUnexpectedEOF
		case err != nil:
			return nil, 0, err
		case blank && lines == nil:
			continue
		case lines == nil && !bytes.HasPrefix(line, []byte("WARC/")), len(lines) > maxHeaderBytes:
			return nil, 0, errors.New("no WARC header stands where one should")
		}
		if lines = append(lines, line...); blank {
			break
		}
	}
	_, fields, _ := bytes.Cut(lines, []byte("\n"))
	header, err := textproto.NewReader(bufio.NewReaderSize(bytes.NewReader(fields), len(fields))).ReadMIMEHeader()
	if err != nil {
		return nil, 0, fmt.Errorf("read its header: %w", err)
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 63)
	if err != nil {
		return nil, 0, errors.New("its Content-Length is not a number")
	}
	return header, int64(length), nil
}

// Content returns what was captured, without HTTP's wrapping.
func (c Capture) Content() (in extract.Input, err error) {
	in = extract.Input{URL: c.URL, ContentType: c.contentType, Body: c.block}
	if c.block == nil {
		err = bounded.TooLarge(extract.MaxBytes)
	} else if strings.HasPrefix(c.contentType, "application/http") {
		in.ContentType, in.Body, err = readArchivedResponse(c.block)
	}
	return in, err
}

func (c Capture) read(ctx context.Context) Result {
	return resultOf(c.URL, func() (corpus.Document, error) {
		in, err := c.Content()
		if err != nil {
			return corpus.Document{}, err
		}
		name := ""
		if u, err := url.Parse(c.URL); err == nil {
			name = u.Path
		}
		return extractBody(ctx, in, name)
	})
}

// readArchivedResponse returns the content of an HTTP response. Archivers often
// store a decoded body under its original header, so the body has the last word
// on chunking and compression.
func readArchivedResponse(block []byte) (contentType string, body []byte, err error) {
	status, body, _ := bytes.Cut(block, []byte("\n"))
	version, code, _ := strings.Cut(strings.TrimSpace(string(status[:min(len(status), 80)])), " ")
	if !strings.HasPrefix(version, "HTTP/") {
		return "", nil, errors.New("the archived HTTP header is damaged")
	}
	if !strings.HasPrefix(code, "2") {
		return "", nil, fmt.Errorf("%w: the archived answer is HTTP %s", extract.ErrNoText, code)
	}
	// Browsers pass over a malformed line, at which net/http stops.
	header := http.Header{}
	for line := status; len(bytes.TrimSpace(line)) > 0; {
		line, body, _ = bytes.Cut(body, []byte("\n"))
		if name, value, ok := strings.Cut(string(line), ":"); ok {
			header.Set(name, strings.TrimSpace(value))
		}
	}
	if strings.Contains(strings.ToLower(header.Get("Transfer-Encoding")), "chunked") {
		if joined, err := io.ReadAll(httputil.NewChunkedReader(bytes.NewReader(body))); err == nil || len(joined) > 0 {
			body = joined
		}
	}
	if packing := strings.ToLower(header.Get("Content-Encoding")); packing != "" {
		if body, err = bounded.Unpacked(body, extract.MaxBytes); err != nil {
			return "", nil, err
		}
		if (packing == "br" || packing == "deflate") && http.DetectContentType(body) == "application/octet-stream" {
			return "", nil, fmt.Errorf("%w: its Content-Encoding is %s, and NELL unpacks only gzip and zstd", errUnsupported, packing)
		}
	}
	if contentType = header.Get("Content-Type"); contentType == "" {
		contentType = http.DetectContentType(body)
	}
	return contentType, body, nil
}
