package modelhub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func assertUnavailable(t *testing.T, expectedMessage string) error {
	t.Helper()
	_, err := Resolve(t.Context(), testModel, Options{})
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), expectedMessage) {
		t.Fatalf("got %v, expected ErrUnavailable with %q", err, expectedMessage)
	}
	return err
}

func respondWithStatus(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func disconnectAfter1000Bytes(w http.ResponseWriter, _ *http.Request) { writeWeightsPrefix(w, 1000) }

func stallAfter1000Bytes(w http.ResponseWriter, r *http.Request) {
	writeWeightsPrefix(w, 1000)
	<-r.Context().Done()
}

func stallBeforeHeaders(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func ignoreRange(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(testContents[weightsName]) }

func TestDownloadRecovers(t *testing.T) {
	for name, testCase := range map[string]struct {
		handlers       []http.HandlerFunc
		expectedRanges []string
	}{
		"disconnection": {[]http.HandlerFunc{disconnectAfter1000Bytes}, []string{"", "bytes=1000-"}},
		"stall":         {[]http.HandlerFunc{stallAfter1000Bytes}, []string{"", "bytes=1000-"}},
		"range ignored": {[]http.HandlerFunc{disconnectAfter1000Bytes, ignoreRange}, []string{"", "bytes=1000-"}},
		"server errors": {[]http.HandlerFunc{respondWithStatus(503), respondWithStatus(429)}, []string{"", "", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			hub := startHub(t, testCase.handlers...)
			if name == "stall" {
				t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
			}
			assertResolves(t, Options{})
			hub.assertRequests(t, testCase.expectedRanges...)
		})
	}
}

func TestDownloadFails(t *testing.T) {
	serveCorruptWeights := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(createCorruptWeights()) }
	serveLoginPage := func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>") }
	serveWrongRange := func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Range", "bytes=5-")
		serveModelFile(w, r)
	}
	redirectToSelf := func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) }
	for expectedMessage, testCase := range map[string]struct {
		handler      http.HandlerFunc
		requestCount int
	}{
		"HTTP 404":                     {respondWithStatus(404), 1},
		"HTTP 500":                     {respondWithStatus(500), maxFailures},
		"has SHA-256":                  {serveCorruptWeights, 1},
		"has 6 bytes, expected 170000": {serveLoginPage, 1},
		"expected offset 0":            {serveWrongRange, 1},
		"after 1000 of 170000 bytes":   {disconnectAfter1000Bytes, 1 + maxFailures},
		"stopped after 10 redirects":   {redirectToSelf, maxRedirects},
		"no data for 1s":               {stallBeforeHeaders, maxFailures},
	} {
		t.Run(expectedMessage, func(t *testing.T) {
			hub := startHub(t, slices.Repeat([]http.HandlerFunc{testCase.handler}, testCase.requestCount)...)
			if strings.HasPrefix(expectedMessage, "no data") {
				t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
			}
			_ = assertUnavailable(t, expectedMessage)
			if _, err := os.Stat(filepath.Join(hub.repositoryDirectory, "snapshots", testRevision, weightsName)); err == nil {
				t.Error("an unverified file is in the snapshot")
			}
			assertResolves(t, Options{}) // fails if the first call left a faulty handler unused
		})
	}
}

func TestSlowDownloadDoesNotTimeOut(t *testing.T) {
	hub := startHub(t, func(w http.ResponseWriter, _ *http.Request) {
		for chunk := range slices.Chunk(testContents[weightsName], 10_000) {
			time.Sleep(150 * time.Millisecond)
			_, _ = w.Write(chunk)
			_ = http.NewResponseController(w).Flush()
		}
	})
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "2")
	assertResolves(t, Options{})
	hub.assertRequests(t, "")
}

func TestExistingPartialFile(t *testing.T) {
	for name, testCase := range map[string]struct {
		content        []byte
		expectedRanges []string
	}{
		"valid":     {testContents[weightsName][:500], []string{"bytes=500-"}},
		"corrupt":   {createCorruptWeights()[:500], []string{"bytes=500-", ""}},
		"complete":  {testContents[weightsName], nil},
		"oversized": {make([]byte, weightsFile.Size+1), []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			hub := startHub(t)
			writeFile(t, hub.getPartialPath(), testCase.content)
			assertResolves(t, Options{})
			hub.assertRequests(t, testCase.expectedRanges...)
		})
	}
}

func TestCancelledDownloadIsResumed(t *testing.T) {
	hub := startHub(t, stallAfter1000Bytes)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Resolve(ctx, testModel, Options{OnProgress: func(done, _ int64) {
		if done == 1000 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || errors.Is(err, ErrUnavailable) {
		t.Errorf("got %v, expected only context.Canceled", err)
	}
	assertResolves(t, Options{})
	hub.assertRequests(t, "", "bytes=1000-")
}

func TestConcurrentCallsDownloadOnce(t *testing.T) {
	hub := startHub(t, func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(2 * lockPollInterval)
		serveModelFile(w, r)
	})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { assertResolves(t, Options{}) })
	}
	group.Wait()
	hub.assertRequests(t, "")
}

func TestWaitingProcessTakesOverFromAKilledOne(t *testing.T) {
	const childVariable = "MODELHUB_TEST_CHILD"
	if os.Getenv(childVariable) != "" {
		assertResolves(t, Options{})
		return
	}
	childHasLock := make(chan struct{})
	hub := startHub(t, func(w http.ResponseWriter, r *http.Request) {
		close(childHasLock)
		stallAfter1000Bytes(w, r)
	})
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childVariable+"=1")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	<-childHasLock
	killChild := sync.OnceFunc(func() {
		hub.assertRequests(t, "")
		_ = child.Process.Kill()
		_ = child.Wait()
	})
	assertResolves(t, Options{OnProgress: func(done, _ int64) {
		if done == 1000 {
			killChild()
		}
	}})
	hub.assertRequests(t, "", "bytes=1000-")
}

func TestTokenIsSentOnlyToTheEndpoint(t *testing.T) {
	authorizations := make(chan string, 3)
	recordAuthorization := func(next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			authorizations <- r.Header.Get("Authorization")
			next(w, r)
		}
	}
	redirectTo := func(origin string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, origin+r.URL.Path, http.StatusFound) }
	}
	cdn := httptest.NewServer(recordAuthorization(serveModelFile))
	defer cdn.Close()
	for disableToken, expected := range map[string][]string{"": {"Bearer hf_secret", "Bearer hf_secret", ""}, "1": {"", "", ""}} {
		startHub(t, recordAuthorization(redirectTo("")), recordAuthorization(redirectTo(cdn.URL)))
		t.Setenv("HF_TOKEN", " hf_secret\n")
		t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", disableToken)
		assertResolves(t, Options{})
		if actual := []string{<-authorizations, <-authorizations, <-authorizations}; !slices.Equal(actual, expected) {
			t.Errorf("Authorization headers are %q, expected %q", actual, expected)
		}
	}
}

func TestErrorsOmitCredentials(t *testing.T) {
	cdn := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer cdn.Close()
	for expectedMessage, handler := range map[string]http.HandlerFunc{
		"unset HF_TOKEN":          respondWithStatus(http.StatusUnauthorized),
		"download " + weightsName: http.RedirectHandler(cdn.URL+"/?signature=secret", http.StatusFound).ServeHTTP,
	} {
		startHub(t, slices.Repeat([]http.HandlerFunc{handler}, maxFailures)...)
		t.Setenv("HF_TOKEN", "hf_secret")
		t.Setenv("HF_ENDPOINT", strings.Replace(os.Getenv("HF_ENDPOINT"), "://", "://user:secret@", 1))
		if err := assertUnavailable(t, expectedMessage); strings.Contains(err.Error(), "secret") {
			t.Errorf("the error contains a credential: %v", err)
		}
	}
}
