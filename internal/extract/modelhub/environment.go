package modelhub

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The defaults, precedence and legacy variable names in this file are those of
// huggingface_hub, except that an empty variable counts as unset.
const (
	defaultEndpoint     = "https://huggingface.co"
	defaultStallTimeout = 10 * time.Second
)

var variableReference = regexp.MustCompile(`\$(\w+|\{\w+\})`)

// getCacheDirectory returns the root of the hub cache. The default is under
// ~/.cache on every operating system.
func getCacheDirectory() (string, error) {
	hubHome := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache"), "huggingface"))
	path := cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"), filepath.Join(hubHome, "hub"))
	if first, rest, _ := strings.Cut(filepath.ToSlash(path), "/"); first == "~" {
		userHome, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("locate the model cache: %w; set HF_HOME", err)
		}
		path = filepath.Join(userHome, rest)
	}
	// Unlike os.ExpandEnv, Python leaves a reference to an unset variable in place.
	return variableReference.ReplaceAllStringFunc(path, func(reference string) string {
		if value, isSet := os.LookupEnv(strings.Trim(reference, "${}")); isSet {
			return value
		}
		return reference
	}), nil
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

func isOfflineMode() bool {
	return isTrue(cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE")))
}

func getEndpoint() (*url.URL, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("HF_ENDPOINT is not an http or https URL") // the value may contain a password
	}
	return endpoint, nil
}

// getToken returns the access token, or "". The file that `hf auth login` writes is not read.
func getToken() string {
	if isTrue(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
		return ""
	}
	return strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN")))
}

func getStallTimeout() (time.Duration, error) {
	value := cmp.Or(strings.TrimSpace(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT")), "0")
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("HF_HUB_DOWNLOAD_TIMEOUT is %q, expected a whole number of seconds", value)
	}
	return cmp.Or(time.Duration(seconds)*time.Second, defaultStallTimeout), nil
}
