package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"

	"nell/corpus"
	"nell/daemon"
	"nell/engine"
	"nell/kb"
	"nell/web"
)

// host serves a large knowledge base and iterates without a pause, until its
// input ends. It prints its address, and then a line for each commit.
//
// No corpus at hand yields a million beliefs. So each iteration is a real pass
// over the small corpus, whose outcome is committed with invented beliefs added.
func (c benchServe) host(shared sharedDir) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() { _, _ = io.Copy(io.Discard, os.Stdin); cancel() }()
	w, err := shared.openWorld(compactEncoder, smallCorpus...)
	if err != nil {
		return err
	}
	defer w.discard()
	d := w.Daemon
	if _, err := d.Read(ctx); err != nil {
		return err
	}
	if err := c.iterate(ctx, d, 0); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: web.New(d, web.Access{Listen: listener.Addr()})}
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // the clients count a failure
	fmt.Println("http://" + listener.Addr().String())
	for edition := 1; ; edition++ {
		if err := c.iterate(ctx, d, edition); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		fmt.Println("committed")
	}
}

func (c benchServe) iterate(ctx context.Context, d *daemon.Daemon, edition int) error {
	return d.WithCorpus(ctx, func(snapshot *corpus.Snapshot) error {
		pass, err := engine.NewPass(ctx, engine.Input{Corpus: snapshot, Ontology: d.Ontology()})
		for settled := false; err == nil && !settled; {
			settled, err = pass.Step(ctx)
		}
		if err != nil {
			return err
		}
		outcome, err := pass.Outcome(ctx)
		if err != nil {
			return err
		}
		outcome.Beliefs = append(make([]kb.Belief, 0, len(outcome.Beliefs)+c.Beliefs), outcome.Beliefs...)
		for n := range c.Beliefs {
			outcome.Beliefs = append(outcome.Beliefs, inventBelief(n, edition))
		}
		_, err = d.KB.Commit(outcome, kb.Basis{})
		return errors.Join(err, ctx.Err())
	})
}

// inventName spells a number in syllables, as two words.
func inventName(n int) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	word := func(n, syllables int) string {
		var letters []byte
		for ; syllables > 0 || n > 0; n, syllables = n/70, syllables-1 {
			letters = append(letters, consonants[n%14], vowels[n/14%5])
		}
		return strings.ToUpper(string(letters[:1])) + string(letters[1:])
	}
	return word(n, 3) + " " + word(n%4900*31%4900, 2)
}

// inventFact gives each entity a category and three relations, to objects that
// have from a few to hundreds of beliefs each.
func inventFact(n int) kb.Fact {
	entity := n / 4
	predicate := [][4]string{
		{"city", "city_in_country", "city_in_state", "country_capital"},
		{"sports_team", "team_in_city", "team_in_league", "team_plays_sport"},
	}[entity%2][n%4]
	f := kb.Fact{Subject: kb.Entity{Name: inventName(entity)}, Predicate: predicate}
	if n%4 == 0 {
		f.Predicate, f.Object = kb.IsA, kb.Value{Kind: kb.KindCategory, Name: predicate}
	} else {
		f.Object = kb.Value{Kind: kb.KindEntity, Name: inventName(entity / []int{0, 4, 40, 1000}[n%4])}
	}
	return f
}

// inventBelief has three views' evidence. One in fifty changes with each edition.
func inventBelief(n, edition int) kb.Belief {
	if n%50 != 0 {
		edition = 0
	}
	f := inventFact(n)
	witness := []kb.Witness{{
		Pattern: "arg1 is known for arg2", Spans: [][2]int{{0, len(f.Subject.Name)}},
		Quote: f.Subject.Name + " has long been known, among those who write about such things, for " + f.Object.Name + ".",
		URL:   "https://example.org/articles", Title: f.Subject.Name,
	}}
	return kb.Belief{
		Fact: f, Promoted: true, Confidence: 0.7 + float64((n+edition)%30)/100, Origin: kb.OriginRead,
		Reason: "three views agree", Evidence: []kb.Evidence{
			{View: "cpl", Score: 0.9, Share: 0.5, Witnesses: witness}, {View: "seal", Score: 0.8, Share: 0.3, Witnesses: witness},
			{View: "cmc", Score: 0.6, Share: 0.2},
		},
	}
}
