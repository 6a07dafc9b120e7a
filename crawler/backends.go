package crawler

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// backend is the API of one kind of search service.
type backend struct {
	// endpoint completes the path that the user gave.
	endpoint   func(path string) string
	parameters func(query string) url.Values
	results    func(body []byte) ([]string, error)
}

// backends are chosen by the prefix of a source's scheme: "searxng+https://…".
var backends = map[string]backend{
	// https://docs.searxng.org/dev/search_api.html
	"searxng": {
		endpoint: func(path string) string {
			return strings.TrimSuffix(strings.TrimSuffix(path, "/"), "/search") + "/search"
		},
		parameters: func(query string) url.Values {
			return url.Values{"q": {query}, "format": {"json"}, "language": {"en"}}
		},
		results: searxngResults,
	},
	// https://www.mediawiki.org/wiki/API:Search, as a generator, so that prop=info gives each page's address.
	"mediawiki": {
		endpoint: func(path string) string {
			if path == "/" {
				return "/w/api.php"
			} else if strings.HasSuffix(path, "api.php") {
				return path
			}
			return strings.TrimSuffix(path, "/") + "/api.php"
		},
		parameters: func(query string) url.Values {
			return url.Values{
				"action": {"query"}, "generator": {"search"}, "gsrsearch": {query}, "gsrwhat": {"text"}, "gsrnamespace": {"0"},
				"gsrlimit": {strconv.Itoa(searchResults)}, "prop": {"info"}, "inprop": {"url"},
				"format": {"json"}, "formatversion": {"2"}, "maxlag": {"5"},
			}
		},
		results: mediaWikiResults,
	},
}

func searxngResults(body []byte) (addresses []string, err error) {
	var answer struct {
		Results      *[]struct{ URL string }
		Unresponsive [][]any `json:"unresponsive_engines"`
	}
	if err := json.Unmarshal(body, &answer); err != nil || answer.Results == nil {
		return nil, errors.New("the answer is not SearXNG's JSON; check the address")
	}
	if len(*answer.Results) == 0 && len(answer.Unresponsive) > 0 {
		return nil, fmt.Errorf("SearXNG's engines did not answer: %v", answer.Unresponsive)
	}
	for _, result := range *answer.Results {
		addresses = append(addresses, result.URL)
	}
	return addresses, nil
}

func mediaWikiResults(body []byte) (addresses []string, err error) {
	type page struct {
		Index   int // its rank
		FullURL string
	}
	var answer struct {
		Error *struct{ Code, Info string }
		Query struct{ Pages []page } // absent if nothing matched
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, errors.New("the answer is not MediaWiki's JSON; give the address of the wiki's api.php")
	}
	if answer.Error != nil {
		return nil, fmt.Errorf("MediaWiki answered %s: %s", answer.Error.Code, answer.Error.Info)
	}
	slices.SortStableFunc(answer.Query.Pages, func(a, b page) int { return cmp.Compare(a.Index, b.Index) })
	for _, p := range answer.Query.Pages {
		addresses = append(addresses, p.FullURL)
	}
	return addresses, nil
}
