package main

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"nell/daemon"
	"nell/internal/service/annotate"
)

// describeEncoder names the model, with the reason and remedy if it is the fallback.
func describeEncoder(status annotate.Status) string {
	if status.FallbackReason == "" {
		return status.Model
	}
	return fmt.Sprintf("%s, which finds fewer facts, because %s. For the pretrained one, %s", status.Model, plain(status.FallbackReason), status.FallbackRemedy)
}

// describeCoverage is like "12.5% read (500,000 of 4,000,000 words, 99 MB); `nell run` reads the rest".
func describeCoverage(status annotate.Status, isRunning bool) string {
	text := fmt.Sprintf("%s read (%s of %s words, %s)", status.FormatShare(),
		humanize.Comma(status.ReadWords), humanize.Comma(status.TotalWords), daemon.Bytes(status.DiskBytes))
	switch {
	case status.StopReason != "":
		return text + "; " + status.StopReason
	case status.QueuedWords > 0 && isRunning:
		return text + "; the daemon is reading more"
	case status.HasDueWork():
		return text + "; `nell learn` reads more"
	case status.QueuedWords > 0:
		return text + "; `nell run` or a higher --word-budget reads more"
	case status.ReadWords < status.TotalWords:
		return text + "; a higher --memory reads more"
	}
	return text
}

// printAnnotation reports a fallback to the compact encoder, and a corpus that was not read whole.
func printAnnotation(s *session, status *daemon.Status) {
	if status.Annotation.FallbackReason != "" {
		fmt.Fprintf(s.err, "Encoder: %s.\n", describeEncoder(status.Annotation))
	}
	if status.Annotation.ReadWords < status.Annotation.TotalWords {
		fmt.Fprintf(s.out, "Sentences: %s.\n", describeCoverage(status.Annotation, status.Running))
	}
}
