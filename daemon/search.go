package daemon

import (
	"context"
	"strings"
	"time"

	"nell/crawler"
	"nell/kb"
)

const (
	// searchesPerIteration leaves most of a day's budget to later iterations, which know more.
	searchesPerIteration = 40
	// queriesPerPredicate is how many of each kind are drawn up, of which many will have been asked.
	queriesPerPredicate = 200
	// askAgain is when Run searches on although the last results changed no belief.
	askAgain = 10 * time.Minute
)

// steering is what the crawler has been told of the beliefs.
type steering struct {
	// wanted says that there is a source on the web.
	wanted bool
	// guided and askedAfter are the iterations that it last heard of, plus one.
	guided, askedAfter int
	asked              time.Time
}

// searchOn learns from what searches found and searches again, until a budget is used up.
func (d *Daemon) searchOn(ctx context.Context, options LearnOptions, total *CrawlSummary) error {
	for searches := total.Searches; searches > 0; {
		if err := d.tidyAndLearn(ctx, LearnOptions{Tune: options.Tune}); err != nil {
			return err
		}
		more, err := d.crawl(ctx, false)
		searches, total.Searches = more.Searches, total.Searches+more.Searches
		for fate, n := range more.Fates {
			total.Fates[fate] += n
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// steer orders the frontier by the latest beliefs, and turns them into searches:
// once for each call of Read, and under Run once for each iteration.
func (d *Daemon) steer(forever bool, summary *CrawlSummary) error {
	c := &d.crawling
	if !c.wanted {
		return nil
	}
	state, err := d.KB.State()
	if err != nil {
		return err
	}
	news := state.Iteration + 1
	if c.guided != news && (c.guided == 0 || c.crawler.Busy()) {
		if err := d.guideCrawler(); err != nil {
			return err
		}
		c.guided = news
	}
	due := c.asked.IsZero() || forever && (c.askedAfter != news || time.Since(c.asked) > askAgain)
	if !due || !c.crawler.WantsQueries() {
		return nil
	}
	knowledge, err := d.knowledge()
	if err != nil {
		return err
	}
	summary.Searches += c.crawler.Ask(knowledge.Queries(queriesPerPredicate), searchesPerIteration)
	c.asked, c.askedAfter = time.Now(), news
	return nil
}

func (d *Daemon) guideCrawler() error {
	var names []string
	o := d.Ontology()
	for _, category := range o.Categories {
		names = append(names, category.Names...)
	}
	for _, relation := range o.Relations {
		names = append(names, relation.Names...)
	}
	var words []string
	for _, name := range names {
		// Short words are mostly "of" and "in".
		if head := name[strings.LastIndexAny(name, " _")+1:]; len(head) > 3 {
			words = append(words, head)
		}
	}
	yield := map[string]int{}
	for belief, err := range d.KB.All(kb.Query{Evidence: true}) {
		if err != nil {
			return err
		}
		pages := map[string]bool{"": true}
		for _, evidence := range belief.Evidence {
			for _, witness := range evidence.Witnesses {
				if !pages[witness.URL] {
					pages[witness.URL] = true
					yield[witness.URL]++
				}
			}
		}
	}
	d.crawling.crawler.Guide(words, yield)
	return nil
}

// surestKnown is how many beliefs and candidates of each predicate go into
// searches, which draw on the surest.
const surestKnown = 5000

// knowledge also has every value that a functional relation gives those
// members, so that none is searched for again.
func (d *Daemon) knowledge() (crawler.Knowledge, error) {
	k, members := crawler.Knowledge{Ontology: d.Ontology(), Complete: map[string]bool{}}, map[string]bool{}
	predicates, err := d.Predicates() // the categories come first
	if err != nil {
		return k, err
	}
	for _, p := range predicates {
		k.Complete[p.Name] = p.State.State == "complete"
		for _, status := range []kb.Status{kb.Promoted, kb.Candidates} {
			seen := 0
			for b, err := range d.KB.All(kb.Query{Predicate: p.Name, Status: status}) {
				if err != nil {
					return k, err
				}
				if seen++; seen > surestKnown && (!p.Functional || !b.Promoted) {
					break
				}
				if seen <= surestKnown || members[b.Subject.Name] {
					k.Beliefs = append(k.Beliefs, b)
				}
				if b.Predicate == kb.IsA {
					members[b.Subject.Name] = true
				}
			}
		}
	}
	return k, nil
}
