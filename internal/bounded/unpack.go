package bounded

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxWindowBytes is the largest Zstandard window: that of `zstd --long`.
	maxWindowBytes = 128 << 20
	// unmeasuredBytes is how much is unpacked into memory without knowing that the rest fits.
	unmeasuredBytes = 64 << 20
)

// Stream is an input that is unpacked as it is read. Close it.
type Stream struct {
	*bufio.Reader
	packed  bool
	size    int64 // 0 if it is not known
	decoder *zstd.Decoder
}

// Unpack undoes gzip or Zstandard, which it knows by their first bytes.
func Unpack(r io.Reader) (*Stream, error) {
	in := bufio.NewReaderSize(r, 32<<10)
	switch magic, _ := in.Peek(4); {
	case isGzip(magic):
		z, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("unpack gzip: %w", err)
		}
		return &Stream{Reader: bufio.NewReaderSize(z, 64<<10), packed: true}, nil
	case isZstandard(magic):
		z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(maxWindowBytes))
		if err != nil {
			return nil, fmt.Errorf("unpack Zstandard: %w", err)
		}
		return &Stream{Reader: bufio.NewReaderSize(z, 64<<10), packed: true, decoder: z}, nil
	}
	return &Stream{Reader: in, size: sizeOf(r)}, nil
}

// Close frees the decoder. It leaves the input open.
func (s *Stream) Close() {
	if s.decoder != nil {
		s.decoder.Close()
	}
}

func isGzip(start []byte) bool { return bytes.HasPrefix(start, []byte{0x1f, 0x8b}) }

// isZstandard knows a frame, and a skippable one, which may come first.
func isZstandard(start []byte) bool {
	return bytes.HasPrefix(start, []byte{0x28, 0xb5, 0x2f, 0xfd}) || bytes.HasPrefix(start, []byte{0x50, 0x2a, 0x4d, 0x18})
}

func tooLargeUnpacked(limit int64) error { return fmt.Errorf("%w when unpacked", TooLarge(limit)) }

// Unpacked returns what data holds if it is packed, with its checksum verified, and else data.
func Unpacked(data []byte, limit int64) ([]byte, error) {
	if !isGzip(data) && !isZstandard(data) {
		return data, nil
	}
	content, err := unpack(data, 0, min(limit, unmeasuredBytes))
	if limit <= unmeasuredBytes || !errors.Is(err, ErrTooLarge) {
		return content, err
	}
	s, err := Unpack(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer s.Close()
	size, err := io.Copy(io.Discard, io.LimitReader(s, limit+1))
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, tooLargeUnpacked(limit)
	}
	return unpack(data, size, limit)
}

func unpack(data []byte, size, limit int64) ([]byte, error) {
	s, err := Unpack(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer s.Close()
	s.size = size
	return Read(s, limit)
}
