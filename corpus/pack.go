package corpus

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// A pack is JSON Lines of Documents in one Zstandard frame, so that zstdcat
// reads it and nell takes it as a source. A skippable frame comes first:
//
//	50 2a 4d 18  0c 00 00 00  "NELL"  version  CRC-32C of the rest
//
// with little-endian 32-bit numbers.
const (
	packMagic   = "\x50\x2a\x4d\x18\x0c\x00\x00\x00NELL"
	packVersion = 1
	packHeader  = len(packMagic) + 8
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	compressor = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithZeroFrames(true))
	})
)

func encodePack(batch []identified) ([]byte, error) {
	var lines bytes.Buffer
	enc := json.NewEncoder(&lines)
	enc.SetEscapeHTML(false)
	for _, d := range batch {
		if err := enc.Encode(d.Document); err != nil {
			return nil, fmt.Errorf("%s: %w", d.URL, err)
		}
	}
	z, err := compressor()
	if err != nil {
		return nil, err
	}
	pack := z.EncodeAll(lines.Bytes(), make([]byte, packHeader, lines.Len()/2+packHeader))
	copy(pack, packMagic)
	binary.LittleEndian.PutUint32(pack[len(packMagic):], packVersion)
	binary.LittleEndian.PutUint32(pack[len(packMagic)+4:], crc32.Checksum(pack[packHeader:], castagnoli))
	return pack, nil
}

// packFrame returns the verified, still compressed documents of a pack.
func packFrame(path string) ([]byte, error) {
	pack, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrPackDamaged, err)
	}
	return frameOf(path, pack)
}

// frameOf is packFrame for a pack in memory, which errors call by path.
func frameOf(path string, pack []byte) ([]byte, error) {
	switch {
	case len(pack) < packHeader || string(pack[:len(packMagic)]) != packMagic:
		return nil, fmt.Errorf("%s: %w", path, ErrPackDamaged)
	case binary.LittleEndian.Uint32(pack[len(packMagic):]) > packVersion:
		return nil, fmt.Errorf("%s: %w", path, ErrNewerFormat)
	case binary.LittleEndian.Uint32(pack[len(packMagic)+4:]) != crc32.Checksum(pack[packHeader:], castagnoli):
		return nil, fmt.Errorf("%s: %w", path, ErrPackDamaged)
	}
	return pack[packHeader:], nil
}

func readPack(path string) ([]Document, error) {
	frame, err := packFrame(path)
	if err != nil {
		return nil, err
	}
	return decodeFrame(path, frame)
}

func decodeFrame(path string, frame []byte) ([]Document, error) {
	z, err := zstd.NewReader(bytes.NewReader(frame), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	var docs []Document
	for dec := json.NewDecoder(z); ; {
		var d Document
		if err := dec.Decode(&d); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w: %w", path, ErrPackDamaged, err)
		}
		docs = append(docs, d)
	}
}
