package modelhub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// maxFailures is how many consecutive requests may add nothing to a file.
const maxFailures = 3

// retryDelay doubles with each consecutive failure. Tests shorten it.
var retryDelay = 500 * time.Millisecond

// downloadFile completes the file at path and verifies it. After a network
// error the partial file stays, for the next call to resume; content that fails
// verification is removed.
func (c hubClient) downloadFile(ctx context.Context, model Model, file File, path string, reportProgress func(int64)) error {
	for {
		output, err := openPartialFile(path, reportProgress)
		if err != nil {
			return err
		}
		isResumed := output.size > 0
		if err := errors.Join(c.fetchWithRetries(ctx, model, file, output), output.Close()); err != nil {
			return err
		}
		verifyErr := file.verify(path)
		if verifyErr == nil {
			return nil
		}
		// Only a resumed file is tried again, since its old bytes may be the corrupt ones.
		if err := os.Remove(path); err != nil || !isResumed {
			return errors.Join(verifyErr, err)
		}
	}
}

func (c hubClient) fetchWithRetries(ctx context.Context, model Model, file File, output *partialFile) error {
	failureCount, largestSize := 0, output.size
	for output.size < file.Size {
		err := c.fetchRemainder(ctx, model, file, output)
		if _, isPermanent := errors.AsType[permanentError](err); isPermanent || err == nil {
			return err
		}
		if output.size > largestSize {
			failureCount, largestSize = 0, output.size
		} else if failureCount++; failureCount == maxFailures {
			return err
		}
		if err := sleep(ctx, retryDelay<<failureCount); err != nil {
			return err
		}
	}
	return nil
}

// fetchRemainder makes one request for the bytes that output lacks. It never writes past file.Size.
func (c hubClient) fetchRemainder(ctx context.Context, model Model, file File, output *partialFile) error {
	body, start, err := c.openFile(ctx, model, file, output.size)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := output.truncate(start); err != nil {
		return permanentError{err}
	}
	if _, err := io.CopyN(output, body, file.Size-start); err != nil {
		return fmt.Errorf("after %d of %d bytes: %w", output.size, file.Size, err)
	}
	return nil
}

// partialFile appends to an incomplete download and reports its size.
type partialFile struct {
	file           *os.File
	size           int64
	reportProgress func(size int64)
}

func openPartialFile(path string, reportProgress func(int64)) (*partialFile, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &partialFile{file: file, size: info.Size(), reportProgress: reportProgress}, nil
}

func (p *partialFile) truncate(size int64) error {
	p.size = size
	p.reportProgress(size)
	return p.file.Truncate(size)
}

func (p *partialFile) Write(data []byte) (int, error) {
	count, err := p.file.WriteAt(data, p.size)
	if err != nil {
		return count, permanentError{err}
	}
	p.size += int64(count)
	p.reportProgress(p.size)
	return count, nil
}

func (p *partialFile) Close() error { return errors.Join(p.file.Sync(), p.file.Close()) }
