package web

import (
	"context"
	"errors"

	"nell/daemon"
	"nell/kb"
)

type merging struct {
	Who   string `json:"who,omitempty" maxLength:"200"`
	Name  string `json:"name" maxLength:"2000"`
	Other string `json:"other" maxLength:"2000"`
}

type splitting struct {
	Who   string `json:"who,omitempty" maxLength:"200"`
	Name  string `json:"name" maxLength:"2000"`
	Other string `json:"other,omitempty" maxLength:"2000" doc:"The name to part it from; by default, the one that it was merged into."`
	By    string `json:"by,omitempty" maxLength:"2000" doc:"In place of other: a name in whose company it means something else."`
}

type dating struct {
	Who string `json:"who,omitempty" maxLength:"200"`
	daemon.Dating
}

// ruled is a verdict, whose id undoes it.
type ruled struct {
	Verdict kb.Verdict `json:"verdict"`
	Message string     `json:"message"`
}

func ruledOnNames(v kb.Verdict, err error) (ruled, error) {
	if err != nil {
		return ruled{}, err
	}
	return ruled{v, daemon.NameSentence(v) + ", from the next pass on."}, nil
}

func init() {
	extend(func(s *server) {
		endpoint(s, reader, "GET /names", "The other names of a thing, why they were merged, and its namesakes",
			func(ctx context.Context, in *nameRequest) (daemon.Names, error) { return s.daemon.Names(in.Name) })
		endpoint(s, trainer, "POST /names/merge", "Say that two names are one thing",
			func(_ context.Context, in *struct{ Body merging }) (ruled, error) {
				return ruledOnNames(s.daemon.Merge(in.Body.Who, in.Body.Name, in.Body.Other))
			})
		endpoint(s, trainer, "POST /names/split", "Say that two names are different things, or that one name is two",
			func(ctx context.Context, in *struct{ Body splitting }) (ruled, error) {
				switch b := in.Body; {
				case b.By == "":
					return ruledOnNames(s.daemon.Split(b.Who, b.Name, b.Other))
				case b.Other == "":
					return ruledOnNames(s.daemon.SplitBy(ctx, b.Who, b.Name, b.By))
				}
				return ruled{}, errors.New("give other or by, not both")
			})
		endpoint(s, trainer, "POST /verdicts/time", "Say that a fact is right, and when it held",
			func(_ context.Context, in *struct{ Body dating }) (ruled, error) {
				v, err := s.daemon.Date(in.Body.Who, in.Body.Dating)
				return ruled{v, "Its time is recorded."}, err
			})
	})
}
