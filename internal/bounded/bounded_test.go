package bounded

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
)

func gzipped(content []byte) []byte {
	var file bytes.Buffer
	z := gzip.NewWriter(&file)
	_, _ = z.Write(content)
	_ = z.Close()
	return file.Bytes()
}

func TestTheLimitIsExact(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	for _, size := range []int64{100, 511, 512, 513, 1024, 70_000} {
		content := []byte(strings.Repeat("abc", int(size))[:size])
		for _, file := range [][]byte{content, gzipped(content), encoder.EncodeAll(content, nil)} {
			if got, err := ReadPacked(iotest.DataErrReader(bytes.NewReader(file)), size); err != nil || !bytes.Equal(got, content) {
				t.Errorf("%d bytes gave %d, %v", size, len(got), err)
			}
			if _, err := ReadPacked(bytes.NewReader(file), size-1); !errors.Is(err, ErrTooLarge) {
				t.Errorf("%d bytes gave %v", size, err)
			}
		}
	}
}

func TestAPackedFileCutShortIsAnError(t *testing.T) {
	file := gzipped([]byte("It is whole."))
	if _, err := Unpacked(file[:len(file)-1], 100); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestALargeFileIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "large"))
	if err != nil || file.Truncate(1<<20+1) != nil {
		t.Fatal(err)
	}
	defer file.Close()
	_, err = Read(file, 1<<20)
	if at, _ := file.Seek(0, io.SeekCurrent); at != 0 || err == nil || !strings.HasSuffix(err.Error(), "over the limit of 1 MiB") {
		t.Errorf("it read %d bytes, and gave %v", at, err)
	}
}

func TestALargePackedFileIsMeasuredFirst(t *testing.T) {
	const limit = 4 * unmeasuredBytes
	member := gzipped(make([]byte, 1<<20))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Unpacked(bytes.Repeat(member, limit>>20+1), limit)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > limit/2 || err == nil || !strings.HasSuffix(err.Error(), "256 MiB when unpacked") {
		t.Errorf("it took %d bytes, and gave %v", used, err)
	}
	if content, err := Unpacked(bytes.Repeat(member, 65), limit); err != nil || len(content) != 65<<20 {
		t.Errorf("got %d bytes, %v", len(content), err)
	}
}
