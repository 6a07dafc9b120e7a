package modelhub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const maxRedirects = 10

// hubClient makes single HTTP requests for model files.
type hubClient struct {
	endpoint     *url.URL
	token        string
	stallTimeout time.Duration
}

// permanentError marks a failure that a retry would repeat.
type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

func newHubClient() (hubClient, error) {
	endpoint, endpointErr := getEndpoint()
	stallTimeout, timeoutErr := getStallTimeout()
	return hubClient{endpoint: endpoint, token: getToken(), stallTimeout: stallTimeout}, errors.Join(endpointErr, timeoutErr)
}

// checkRedirect confines the token to the endpoint's origin. net/http would
// also send it to subdomains, such as the hub's CDN, and to other ports.
func (c hubClient) checkRedirect(request *http.Request, previous []*http.Request) error {
	if len(previous) >= maxRedirects {
		return permanentError{fmt.Errorf("stopped after %d redirects", maxRedirects)}
	}
	if request.URL.Scheme != c.endpoint.Scheme || request.URL.Host != c.endpoint.Host {
		request.Header.Del("Authorization")
	}
	return nil
}

// openFile requests file from offset onward. The body starts at start, which is
// 0 if the server ignores ranges. The request fails whenever no data arrives
// for the stall timeout.
func (c hubClient) openFile(ctx context.Context, model Model, file File, offset int64) (body io.ReadCloser, start int64, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	reader := &stallReader{cancel: cancel, timeout: c.stallTimeout}
	reader.timer = time.AfterFunc(c.stallTimeout, func() {
		cancel(fmt.Errorf("no data for %s; HF_HUB_DOWNLOAD_TIMEOUT sets this limit", c.stallTimeout))
	})
	defer func() {
		if err != nil {
			_ = reader.Close()
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.endpoint.JoinPath(model.Repository, "resolve", model.Revision, file.Name).String(), nil)
	if err != nil {
		return nil, 0, permanentError{stripURL(err)}
	}
	request.Header.Set("User-Agent", "nell")
	request.Header.Set("Accept-Encoding", "identity") // offsets refer to the uncompressed file
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := (&http.Client{CheckRedirect: c.checkRedirect}).Do(request) //nolint:bodyclose // stallReader closes it
	if err != nil {
		return nil, 0, stripURL(err)
	}
	reader.body = response.Body
	if start, err = c.checkResponse(response, file, offset); err != nil {
		return nil, 0, err
	}
	return reader, start, nil
}

// stripURL removes the URL from an error, since a redirect target's query holds a signature.
func stripURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

// checkResponse returns the offset in file at which the response's body starts.
func (c hubClient) checkResponse(response *http.Response, file File, offset int64) (start int64, err error) {
	status := response.StatusCode
	statusErr := fmt.Errorf("HTTP %d %s", status, http.StatusText(status))
	switch {
	case status == http.StatusOK:
		if response.ContentLength >= 0 && response.ContentLength != file.Size {
			return 0, permanentError{fmt.Errorf("the server's file has %d bytes, expected %d", response.ContentLength, file.Size)}
		}
		return 0, nil
	case status == http.StatusPartialContent:
		if contentRange := response.Header.Get("Content-Range"); !strings.HasPrefix(contentRange, fmt.Sprintf("bytes %d-", offset)) {
			return 0, permanentError{fmt.Errorf("the server sent range %q, expected offset %d", contentRange, offset)}
		}
		return offset, nil
	case status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500:
		return 0, statusErr
	case status == http.StatusUnauthorized && c.token != "":
		return 0, permanentError{fmt.Errorf("%w; correct or unset HF_TOKEN", statusErr)}
	default:
		return 0, permanentError{statusErr}
	}
}

// stallReader is a response body whose request is cancelled when one Read blocks for timeout.
type stallReader struct {
	body    io.ReadCloser // nil until the response arrives
	cancel  context.CancelCauseFunc
	timer   *time.Timer
	timeout time.Duration
}

func (r *stallReader) Read(buffer []byte) (int, error) {
	r.timer.Reset(r.timeout)
	defer r.timer.Stop()
	return r.body.Read(buffer)
}

func (r *stallReader) Close() error {
	r.timer.Stop()
	defer r.cancel(nil)
	if r.body == nil {
		return nil
	}
	return r.body.Close()
}
