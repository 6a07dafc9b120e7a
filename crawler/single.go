package crawler

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"nell/corpus"
	"nell/crawler/extract"
	"nell/internal/bounded"
	"nell/kb"
)

// ReadOne reads one document that is no source. Its name says what format it has.
func ReadOne(ctx context.Context, name string, r io.Reader) (corpus.Document, error) {
	body, err := bounded.ReadPacked(r, extract.MaxBytes)
	if err != nil {
		return corpus.Document{}, fmt.Errorf("%s: %w", name, err)
	}
	return documentOf(resultOf(name, func() (corpus.Document, error) {
		return extractBody(ctx, extract.Input{URL: name, Body: body}, name)
	}))
}

// FetchOne reads one page as a crawl would, by its robots.txt and through the
// guard. Only if named may the address's own host be a private one.
func FetchOne(ctx context.Context, address string, named bool, options Options) (corpus.Document, error) {
	first, err := resolve(nil, address)
	if err != nil {
		return corpus.Document{}, fmt.Errorf("%.200s: %w", address, err)
	}
	options.Now = time.Now
	by := newVisitor(options)
	defer by.client.Close()
	link := kb.Link{URL: first.String(), Role: kb.RoleLeaf, Depth: 1}
	for {
		site := &host{name: hostOf(link.URL)}
		link.Named = named && site.name == first.Host
		v := &visit{Link: link, host: site, forRobots: true}
		v.run(ctx, by)
		if _, target := originOf(link.URL); v.result.Fate == "" && !v.rules.Allows(target) {
			v.end(kb.FateBlocked, "robots.txt disallows it")
		} else if v.forRobots = false; v.result.Fate == "" {
			v.run(ctx, by)
		}
		if v.redirect == "" {
			return documentOf(v.result)
		}
		link.URL, link.Referrer, link.Redirects = v.redirect, link.URL, link.Redirects+1
	}
}

func documentOf(r Result) (corpus.Document, error) {
	if r.Fate != kb.FateRead {
		return r.Doc, errors.New("cannot read " + r.Name + ": " + r.Reason)
	}
	return r.Doc, nil
}
