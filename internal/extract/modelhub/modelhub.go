// Package modelhub provides the files of a pinned pretrained model, from a
// local directory, the Hugging Face cache or a download.
//
// [Resolve] returns a directory only after every file in it has matched its
// pinned size and SHA-256, so each call reads the whole model once.
//
// The cache is shared with Python's huggingface_hub, and the same environment
// variables configure it: HF_ENDPOINT, HF_HOME, HF_HUB_CACHE, XDG_CACHE_HOME,
// HF_HUB_OFFLINE, HF_TOKEN, HF_HUB_DISABLE_IMPLICIT_TOKEN and
// HF_HUB_DOWNLOAD_TIMEOUT. Concurrent calls are safe, also across processes.
package modelhub

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
)

// ErrUnavailable means that the model is not cached and could not be
// downloaded. It is never returned for a wrong Options.Directory, nor when the
// context is done.
var ErrUnavailable = errors.New("the model is unavailable")

// Options configures Resolve. The callbacks may be nil, and run on the caller's goroutine.
type Options struct {
	// Directory is a local copy of the model. If it is set, neither the cache nor the network is used.
	Directory string
	// Offline forbids downloads, as HF_HUB_OFFLINE does.
	Offline bool
	// OnStart is called once before a download, with the total size of the files that are not cached.
	OnStart func(model Model, bytes int64)
	// OnProgress reports how much of that total is on disk, including what an
	// earlier or a concurrent process wrote. done decreases if a file has to be restarted.
	OnProgress func(done, total int64)
}

// Resolve returns a directory that holds the verified files of model under
// their names. It downloads those that are not cached, and resumes an
// interrupted download.
func Resolve(ctx context.Context, model Model, options Options) (directory string, err error) {
	if err := model.validate(); err != nil {
		return "", err
	}
	if options.Directory != "" {
		if err := verifyDirectory(model, options.Directory); err != nil {
			return "", err
		}
		return options.Directory, nil
	}
	directory, err = resolveFromCache(ctx, model, options)
	switch {
	case err == nil:
		return directory, nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("download %s: %w", model.Repository, ctx.Err())
	default:
		return "", fmt.Errorf("%w: %s: %w", ErrUnavailable, model.Repository, err)
	}
}

func verifyDirectory(model Model, directory string) error {
	for _, file := range model.Files {
		if err := file.verify(filepath.Join(directory, file.Name)); err != nil {
			return fmt.Errorf("the model directory %s is not a copy of %s at revision %s: %w", directory, model.Repository, model.Revision, err)
		}
	}
	return nil
}

// resolveFromCache completes the model's snapshot directory and returns it.
func resolveFromCache(ctx context.Context, model Model, options Options) (string, error) {
	root, err := getCacheDirectory()
	if err != nil {
		return "", err
	}
	cache := modelCache{root: root, model: model}
	var missingFiles []File
	for _, file := range model.Files {
		if !cache.containsFile(file) && !cache.reuseCopy(file) {
			missingFiles = append(missingFiles, file)
		}
	}
	if len(missingFiles) > 0 {
		if options.Offline || isOfflineMode() {
			return "", fmt.Errorf("%s has no valid copy of %s, and --offline or HF_HUB_OFFLINE forbids the download", root, missingFiles[0].Name)
		}
		if err := downloadFiles(ctx, cache, missingFiles, options); err != nil {
			return "", err
		}
	}
	return cache.getSnapshotDirectory(), nil
}

func downloadFiles(ctx context.Context, cache modelCache, files []File, options Options) error {
	client, err := newHubClient()
	if err != nil {
		return err
	}
	var completedBytes, totalBytes int64
	for _, file := range files {
		totalBytes += file.Size
	}
	if options.OnStart != nil {
		options.OnStart(cache.model, totalBytes)
	}
	reportProgress := func(fileBytes int64) {
		if options.OnProgress != nil {
			options.OnProgress(completedBytes+fileBytes, totalBytes)
		}
	}
	for _, file := range files {
		err := cache.addFile(ctx, file, reportProgress, func(partialPath string) error {
			return client.downloadFile(ctx, cache.model, file, partialPath, reportProgress)
		})
		if err != nil {
			return fmt.Errorf("download %s from %s: %w", file.Name, client.endpoint.Host, err)
		}
		reportProgress(file.Size)
		completedBytes += file.Size
	}
	return nil
}
