package daemon

import (
	"context"
	"fmt"

	"nell/kb"
	"nell/learners/statement"
)

// readingTrace is what the chunker and the statement reader found of a fact's names.
type readingTrace struct {
	// summary is a clause for an Explanation's Reason.
	summary string
	// unreadCount is the number of sentences that have all the names and were not encoded.
	unreadCount int
	// pairIndex is the mention index if the statement reader had both names in one sentence, or else nil.
	pairIndex *statement.MentionIndex
}

// isTypeAdmitted reports whether the statement reader met the pair, and accepted name as a category.
func (t readingTrace) isTypeAdmitted(name, category string) bool {
	return t.pairIndex.HasArgumentType(name, category)
}

func listArgumentNames(fact kb.Fact) []string {
	if fact.Predicate == kb.IsA {
		return []string{fact.Subject.Name}
	}
	return []string{fact.Subject.Name, fact.Object.Name}
}

// traceReading sets e.Stage if reading lost the fact. Unless isSettled, the mention index
// may lack new documents and include withdrawn ones.
func (d *Daemon) traceReading(ctx context.Context, e *Explanation, isSettled bool) (trace readingTrace, err error) {
	index, names := d.readerStore.LoadMentionIndex(), listArgumentNames(e.Fact)
	sharedCount, unrecognized, unrecognizedCount := 0, "", 0
	for i, name := range names {
		other := ""
		if len(names) == 2 {
			other = names[1-i]
		}
		seen, err := d.sightings(ctx, name, other)
		if err != nil {
			return trace, err
		}
		if isSettled || seen.Words > 0 {
			seen.Mentions = max(seen.Mentions, len(index.FindName(name).Sentences))
		}
		if seen.Mentions == 0 && seen.Words == 0 {
			e.lose(StageNeverRead, "check the spelling, and `nell source list` for files that were skipped; or add a source that mentions it",
				"no document mentions %q", name)
			return trace, nil
		}
		if seen.Mentions == 0 && unrecognized == "" {
			unrecognized, unrecognizedCount = name, seen.Words
		}
		trace.summary, sharedCount = fmt.Sprintf("%q was read %s", name, times(seen.Mentions)), max(sharedCount, seen.Together)
	}
	if len(names) == 2 {
		if count := index.CountSharedSentences(names[0], names[1]); count > 0 {
			trace.pairIndex, sharedCount = index, max(sharedCount, count)
		}
		trace.summary = "they were read together " + times(sharedCount)
	}
	if trace.unreadCount, err = d.countUnreadSentences(ctx, index, names); err != nil {
		return trace, err
	}
	// While the statement reader has yet to see the text, the chunker's result is not final.
	isFinal := isSettled && trace.unreadCount == 0
	switch {
	case unrecognized != "":
		if trace.summary = fmt.Sprintf("the words %q were read %s", unrecognized, times(unrecognizedCount)); isFinal {
			e.lose(StageNotANounPhrase, "try the name as the documents write it, with any words before or after; or "+vouch,
				"%s, but never as a whole name", trace.summary)
		}
	case len(names) == 2 && sharedCount == 0:
		if trace.summary = fmt.Sprintf("%q and %q were both read", names[0], names[1]); isFinal {
			e.lose(StageNeverTogether, "add a document that names both in one sentence; or "+vouch, "%s, but never in one sentence or table", trace.summary)
		}
	}
	if status := d.annotator.GetStatus(); e.Stage != "" && status.ReadWords < status.TotalWords {
		e.Reason += fmt.Sprintf("; the sentence encoder, which also resolves pronouns, has read %s of the text", status.FormatShare())
	}
	return trace, nil
}

// countUnreadSentences counts the sentences that have the words of all names and are not in index.
func (d *Daemon) countUnreadSentences(ctx context.Context, index *statement.MentionIndex, names []string) (count int, err error) {
	if status := d.annotator.GetStatus(); status.ReadWords >= status.TotalWords {
		return 0, nil
	}
	err = d.withIndexes(ctx, func(contents *kb.Contents) error {
		count = 0
		return d.segments.SearchSentences(segmentIDs(contents.Segments), liveIn(contents), names, func(sentence string) {
			if !index.HasSentence(sentence) {
				count++
			}
		})
	})
	return count, err
}

// appendUnreadNotice adds to the explanation of a candidate that some of its sentences were not encoded.
func (d *Daemon) appendUnreadNotice(ctx context.Context, e *Explanation) error {
	if status := d.annotator.GetStatus(); status.ReadWords >= status.TotalWords {
		return nil
	}
	count, err := d.countUnreadSentences(ctx, d.readerStore.LoadMentionIndex(), listArgumentNames(e.Fact))
	if count > 0 {
		e.Reason, e.Remedy = e.Reason+"; "+d.describeUnread(count), d.describeEncodingRemedy()+"; or "+e.Remedy
	}
	return err
}

func (d *Daemon) describeUnread(sentenceCount int) string {
	sentences := "1 sentence that mentions it"
	if sentenceCount > 1 {
		sentences = fmt.Sprintf("%d sentences that mention it", sentenceCount)
	}
	return fmt.Sprintf("the sentence encoder has read %s of the text, and learning has not had its result for %s", d.annotator.GetStatus().FormatShare(), sentences)
}

func (d *Daemon) describeEncodingRemedy() string {
	switch status := d.annotator.GetStatus(); {
	case status.StopReason != "":
		return "encoding has stopped: " + status.StopReason
	case status.QueuedWords == 0:
		return "raise --memory, since only the first volume of a large corpus is encoded"
	}
	return "let `nell run` encode the rest, or raise --word-budget"
}
