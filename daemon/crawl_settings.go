package daemon

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"nell/crawler"
)

// CrawlSettings are the Settings of the crawler. Zero stands for each default.
type CrawlSettings struct {
	Contact      string        `placeholder:"EMAIL|URL" help:"How a webmaster can reach you. It is sent to every site, in the User-Agent."`
	Delay        Pause         `placeholder:"TIME" help:"Pause between two requests to a host (default 1s; 20ms on this machine). A longer Crawl-delay always holds."`
	Recrawl      time.Duration `placeholder:"TIME" help:"When a page is first checked for changes (default 24h). Later checks adapt to how often it changes."`
	FetchTimeout time.Duration `placeholder:"TIME" help:"Give up a request after this long (default 1m)."`
}

// Pause is a duration that tells "none" from "not given", which is its zero value.
type Pause time.Duration

// NoPause is what "0" is read as.
const NoPause Pause = -1

// UnmarshalText reads a duration.
func (p *Pause) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*p = 0
		return nil
	}
	length, err := time.ParseDuration(string(text))
	if err != nil || length < 0 {
		return fmt.Errorf("%q is not a pause: write it like 500ms or 2s", text)
	}
	if *p = Pause(length); length == 0 {
		*p = NoPause
	}
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (p Pause) MarshalText() ([]byte, error) {
	if p == 0 {
		return nil, nil
	}
	return []byte(time.Duration(max(p, 0)).String()), nil
}

func (s CrawlSettings) options() crawler.Options {
	about := "a bot that builds its operator's knowledge base"
	if contact := strings.Join(strings.Fields(s.Contact), " "); contact != "" {
		about += "; " + contact
	}
	return crawler.Options{
		UserAgent: fmt.Sprintf("%s/%s (%s)", crawler.Token, strings.Trim(Version(), "v()"), about),
		Delay:     time.Duration(s.Delay), Recrawl: s.Recrawl, Timeout: max(s.FetchTimeout, 0),
	}
}

// storeInterval is short enough that a page is stored before it is checked again.
func (s CrawlSettings) storeInterval() time.Duration {
	return min(storeEvery, cmp.Or(s.Recrawl/2, storeEvery))
}
