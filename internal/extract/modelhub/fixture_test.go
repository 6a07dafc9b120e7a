package modelhub

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	testRevision = "0123456789abcdef0123456789abcdef01234567"
	weightsName  = "model.safetensors"
	vocabName    = "tokenizer/vocab.txt"
)

var (
	testContents = map[string][]byte{
		weightsName: bytes.Repeat([]byte("0123456789abcdefg"), 10_000),
		vocabName:   []byte("[PAD]\n[UNK]\n"),
	}
	weightsFile = pinFile(weightsName)
	testModel   = Model{Repository: "owner/name", Revision: testRevision, Files: []File{weightsFile, pinFile(vocabName)}}
)

func pinFile(name string) File {
	return File{Name: name, SHA256: fmt.Sprintf("%x", sha256.Sum256(testContents[name])), Size: int64(len(testContents[name]))}
}

func clearEnvironment(t *testing.T) {
	for _, name := range []string{
		"HF_ENDPOINT", "HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE",
		"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN", "HF_HUB_DOWNLOAD_TIMEOUT",
	} {
		t.Setenv(name, "")
	}
}

func serveModelFile(w http.ResponseWriter, r *http.Request) {
	content, ok := testContents[strings.TrimPrefix(r.URL.Path, "/owner/name/resolve/"+testRevision+"/")]
	if !ok {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// writeWeightsPrefix announces the whole weights file and sends its first byteCount bytes.
func writeWeightsPrefix(w http.ResponseWriter, byteCount int) {
	w.Header().Set("Content-Length", fmt.Sprint(weightsFile.Size))
	_, _ = w.Write(testContents[weightsName][:byteCount])
	_ = http.NewResponseController(w).Flush()
}

// testHub is a loopback hub and an empty cache, both selected through the environment.
type testHub struct {
	repositoryDirectory string
	mutex               sync.Mutex
	ranges              []string
}

// startHub serves testModel. The nth request for the weights goes to handlers[n], if there is one.
func startHub(t *testing.T, handlers ...http.HandlerFunc) *testHub {
	cacheDirectory := t.TempDir()
	hub := &testHub{repositoryDirectory: filepath.Join(cacheDirectory, "models--owner--name")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler := serveModelFile
		if strings.HasSuffix(r.URL.Path, weightsName) {
			hub.mutex.Lock()
			if len(hub.ranges) < len(handlers) {
				handler = handlers[len(hub.ranges)]
			}
			hub.ranges = append(hub.ranges, r.Header.Get("Range"))
			hub.mutex.Unlock()
		}
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	clearEnvironment(t)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	t.Setenv("HF_HUB_CACHE", cacheDirectory)
	retryDelay = time.Millisecond
	return hub
}

// assertRequests checks the Range header of each request for the weights so far.
func (h *testHub) assertRequests(t *testing.T, expectedRanges ...string) {
	t.Helper()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if !slices.Equal(h.ranges, expectedRanges) {
		t.Errorf("requested ranges %q, expected %q", h.ranges, expectedRanges)
	}
}

func (h *testHub) getPartialPath() string {
	return filepath.Join(h.repositoryDirectory, "blobs", weightsFile.SHA256+".nell.incomplete")
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

func createCorruptWeights() []byte {
	content := bytes.Clone(testContents[weightsName])
	content[0]++
	return content
}

// assertResolves checks that Resolve succeeds with the expected content, and returns the directory.
func assertResolves(t *testing.T, options Options) string {
	t.Helper()
	directory, err := Resolve(t.Context(), testModel, options)
	if err != nil {
		t.Errorf("Resolve: %v", err)
		return ""
	}
	for name, expected := range testContents {
		if content, err := os.ReadFile(filepath.Join(directory, name)); !bytes.Equal(content, expected) {
			t.Errorf("%s has unexpected content (read error: %v)", name, err)
		}
	}
	return directory
}
