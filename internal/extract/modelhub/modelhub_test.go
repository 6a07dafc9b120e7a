package modelhub

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestResolveDownloadsOnceAndReportsProgress(t *testing.T) {
	hub := startHub(t)
	totalBytes := testModel.Files[0].Size + testModel.Files[1].Size
	var starts, progress []int64
	options := Options{
		OnStart: func(_ Model, bytes int64) { starts = append(starts, bytes) },
		OnProgress: func(done, total int64) {
			if progress = append(progress, done); total != totalBytes {
				t.Errorf("total is %d, expected %d", total, totalBytes)
			}
		},
	}
	for range 2 {
		if directory, expected := assertResolves(t, options), filepath.Join(hub.repositoryDirectory, "snapshots", testRevision); directory != expected {
			t.Errorf("directory is %s, expected %s", directory, expected)
		}
	}
	hub.assertRequests(t, "")
	if !slices.Equal(starts, []int64{totalBytes}) || !slices.IsSorted(progress) || progress[len(progress)-1] != totalBytes {
		t.Errorf("OnStart got %v and OnProgress %v, expected a total of %d", starts, progress, totalBytes)
	}
}

func TestOfflineUsesOnlyTheCache(t *testing.T) {
	for _, variable := range []string{"", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"} {
		t.Run(variable, func(t *testing.T) {
			hub := startHub(t)
			setOffline := func(value string) {
				if variable != "" {
					t.Setenv(variable, value)
				}
			}
			offlineOptions := Options{Offline: variable == ""}
			setOffline("yes")
			if _, err := Resolve(t.Context(), testModel, offlineOptions); !errors.Is(err, ErrUnavailable) {
				t.Errorf("got %v, expected ErrUnavailable", err)
			}
			hub.assertRequests(t)
			setOffline("0")
			assertResolves(t, Options{})
			setOffline("1")
			assertResolves(t, offlineOptions)
		})
	}
}

func TestLocalDirectoryIsVerified(t *testing.T) {
	hub := startHub(t)
	options := Options{Directory: t.TempDir()}
	weightsPath := filepath.Join(options.Directory, weightsName)
	assertRejected := func(expectedMessage string) {
		t.Helper()
		_, err := Resolve(t.Context(), testModel, options)
		if err == nil || errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), expectedMessage) {
			t.Errorf("got %v, expected an error other than ErrUnavailable that contains %q", err, expectedMessage)
		}
	}
	writeFile(t, filepath.Join(options.Directory, vocabName), testContents[vocabName])
	assertRejected(weightsPath)
	writeFile(t, weightsPath, []byte("pointer"))
	assertRejected("has 7 bytes, expected 170000")
	writeFile(t, weightsPath, createCorruptWeights())
	assertRejected("expected " + weightsFile.SHA256)
	writeFile(t, weightsPath, testContents[weightsName])
	if directory := assertResolves(t, options); directory != options.Directory {
		t.Errorf("directory is %s, expected %s", directory, options.Directory)
	}
	hub.assertRequests(t)
}

// writePythonSnapshot stores the test model as huggingface_hub does: blobs, and relative symbolic links to them.
func writePythonSnapshot(t *testing.T, hub *testHub, revision string) {
	for name, etag := range map[string]string{weightsName: weightsFile.SHA256, vocabName: strings.Repeat("a", 40)} {
		blobPath := filepath.Join(hub.repositoryDirectory, "blobs", etag)
		linkPath := filepath.Join(hub.repositoryDirectory, "snapshots", revision, name)
		writeFile(t, blobPath, testContents[name])
		target, err := filepath.Rel(filepath.Dir(linkPath), blobPath)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(linkPath), 0o777)); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(target, linkPath); err != nil {
			t.Skipf("symbolic links are unavailable: %v", err)
		}
	}
}

func TestPythonCacheIsReused(t *testing.T) {
	for name, revision := range map[string]string{"pinned revision": testRevision, "other revision": strings.Repeat("f", 40)} {
		t.Run(name, func(t *testing.T) {
			hub := startHub(t)
			writePythonSnapshot(t, hub, revision)
			assertResolves(t, Options{Offline: true})
			if _, err := os.Readlink(filepath.Join(hub.repositoryDirectory, "snapshots", revision, weightsName)); err != nil {
				t.Errorf("Python's link was replaced: %v", err)
			}
		})
	}
}

func TestCorruptCachedFileIsReplaced(t *testing.T) {
	hub := startHub(t)
	writePythonSnapshot(t, hub, testRevision)
	writeFile(t, filepath.Join(hub.repositoryDirectory, "blobs", weightsFile.SHA256), createCorruptWeights())
	assertResolves(t, Options{})
	hub.assertRequests(t, "")
}

func TestInvalidModelIsRejected(t *testing.T) {
	hub := startHub(t)
	for name, modify := range map[string]func(*Model){
		"repository": func(m *Model) { m.Repository = "../name" },
		"branch":     func(m *Model) { m.Revision = "main" },
		"no files":   func(m *Model) { m.Files = nil },
		"file name":  func(m *Model) { m.Files[0].Name = "../weights" },
		"digest":     func(m *Model) { m.Files[0].SHA256 = "" },
		"size":       func(m *Model) { m.Files[0].Size = 0 },
	} {
		model := testModel
		model.Files = slices.Clone(model.Files)
		modify(&model)
		if _, err := Resolve(t.Context(), model, Options{}); err == nil || errors.Is(err, ErrUnavailable) {
			t.Errorf("%s: got %v, expected a validation error", name, err)
		}
	}
	hub.assertRequests(t)
}

func TestUnusableEnvironmentMakesTheModelUnavailable(t *testing.T) {
	regularFile := filepath.Join(t.TempDir(), "file")
	writeFile(t, regularFile, nil)
	for _, testCase := range []struct{ variable, value, expectedMessage string }{
		{"HF_ENDPOINT", "no-scheme", "HF_ENDPOINT"},
		{"HF_HUB_DOWNLOAD_TIMEOUT", "1.5", `HF_HUB_DOWNLOAD_TIMEOUT is "1.5"`},
		{"HF_HUB_CACHE", regularFile, "writable directory"},
	} {
		startHub(t)
		t.Setenv(testCase.variable, testCase.value)
		_ = assertUnavailable(t, testCase.expectedMessage)
	}
}

func TestCacheDirectoryPrecedence(t *testing.T) {
	clearEnvironment(t)
	t.Setenv("HOME", "/home/user")
	t.Setenv("USERPROFILE", "/home/user")
	t.Setenv("MODELS", "/models")
	// Each step adds a variable that overrides those before it.
	for _, step := range []struct{ variable, value, expected string }{
		{"HF_HOME", "", "/home/user/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/xdg", "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", "/home/user/hf/hub"},
		{"HUGGINGFACE_HUB_CACHE", "/legacy", "/legacy"},
		{"HF_HUB_CACHE", "${MODELS}/$UNSET_VARIABLE", "/models/$UNSET_VARIABLE"},
	} {
		t.Setenv(step.variable, step.value)
		if directory, err := getCacheDirectory(); filepath.ToSlash(directory) != step.expected {
			t.Errorf("%s=%s: got %q, %v, expected %q", step.variable, step.value, directory, err, step.expected)
		}
	}
}
