package daemon

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"nell/corpus"
	"nell/crawler"
	"nell/internal/service/reading"
	"nell/kb/export"
	"nell/reader"
)

// The most text that is answered statement by statement, and that is turned into triples.
const (
	MaxReadBytes    = 1 << 20
	MaxTriplesBytes = 16 << 20
)

// ReadRequest is a text to read closely. One of Text, URL and File is set.
type ReadRequest struct {
	Text string
	URL  string
	File io.Reader
	// Name is the file's, or says where a Text came from.
	Name string
	// Named lets the URL's host be a private one. It is for the trainer.
	Named bool
	// Title is what the text is about, if it does not say.
	Title string
	// Pipeline fixes some components, and Only runs some alone. Both are lists of their names.
	Pipeline, Only string
	// MaxBytes, if set, lowers the limit on the text.
	MaxBytes int
	// Accept has the new statements believed, by verdicts of Who.
	Accept bool
	Who    string
}

// Reading is what a text states, and what NELL makes of it. Spans are bytes of Text.
type Reading struct {
	Title  string `json:"title,omitempty"`
	Source string `json:"source,omitempty"`
	Text   string `json:"text"`
	// Pipelines are those that read it.
	Pipelines []string `json:"pipelines"`
	// Encoder is the statement reader's extractor ID, and EncodedBytes the length of the
	// prefix of Text that it read. Both are zero if the request named components.
	Encoder      string           `json:"encoder,omitempty"`
	EncodedBytes int              `json:"encoded_bytes,omitempty"`
	Statements   []ReadStatement  `json:"statements"`
	Triples      []reader.Triple  `json:"triples"`
	Mentions     []reader.Mention `json:"mentions"`
	// Verdicts are those that accepting made, for Undo.
	Verdicts []uint64 `json:"verdicts,omitempty"`
}

// Understand reads one text, and answers each of its statements. It changes
// nothing unless asked to accept.
func (d *Daemon) Understand(ctx context.Context, request ReadRequest) (*Reading, error) {
	doc, err := d.textOf(ctx, request, min(cmp.Or(request.MaxBytes, MaxReadBytes), MaxReadBytes))
	if err != nil {
		return nil, err
	}
	reading := &Reading{
		Title: doc.Title, Source: doc.URL, Text: doc.Text,
		Pipelines: []string{}, Statements: []ReadStatement{}, Triples: []reader.Triple{}, Mentions: []reader.Mention{},
	}
	var all reader.Passage
	kit, err := d.readPassages(ctx, doc, request, func(p reader.Passage) error {
		if !slices.Contains(reading.Pipelines, p.Pipeline) {
			reading.Pipelines = append(reading.Pipelines, p.Pipeline)
		}
		reading.Triples, reading.Mentions = append(reading.Triples, p.Triples...), append(reading.Mentions, p.Mentions...)
		all.Statements, all.Sentences = append(all.Statements, p.Statements...), append(all.Sentences, p.Sentences...)
		return nil
	})
	if err == nil && request.Pipeline+request.Only == "" {
		all.Statements, err = d.applyStatementReader(ctx, kit, reading, all)
	}
	if err == nil {
		err = d.answer(ctx, kit, reading, all.Statements)
	}
	if err == nil && request.Accept {
		err = d.acceptNew(reading, request.Who)
	}
	return reading, err
}

// applyStatementReader returns the statement reader's statements merged with the pipeline's,
// and updates the Encoder, EncodedBytes and Triples of result.
func (d *Daemon) applyStatementReader(ctx context.Context, kit *readerKit, result *Reading, parsed reader.Passage) ([]reader.Statement, error) {
	extractor, err := d.GetExtractor(ctx)
	if err != nil {
		return nil, err
	}
	statementReader, err := d.readerStore.GetReader(ctx, kit.ontologyText, kit.ontology, extractor)
	if err != nil {
		return nil, err
	}
	stored := &reader.Stored{KB: d.KB.Reader}
	parsed.Triples, parsed.Mentions = result.Triples, result.Mentions
	output, err := statementReader.ReadText(ctx, reading.Input{Title: result.Title, Text: result.Text, Parsed: parsed, Graph: reader.Union{stored, kit.seeds}})
	result.Encoder, result.EncodedBytes, result.Triples = extractor.ID(), output.EncodedBytes, output.Triples
	return output.Statements, cmp.Or(err, stored.Err)
}

// Stances counts the statements.
func (r *Reading) Stances() map[Stance]int {
	counts := map[Stance]int{}
	for _, s := range r.Statements {
		counts[s.Stance]++
	}
	return counts
}

// minShownConfidence is a little below the best threshold on CaRB's development split.
const minShownConfidence = 0.3

// Unlinked returns the whole and likely triples that gave no statement.
func (r *Reading) Unlinked() []reader.Triple {
	return slices.DeleteFunc(slices.Clone(r.Triples), func(t reader.Triple) bool { return t.Linked || t.Object == "" || t.Confidence < minShownConfidence })
}

// NewJudgements returns those that would accept the new statements, each once.
func (r *Reading) NewJudgements() (judgements []Judgement) {
	seen := map[Claim]bool{}
	for _, s := range r.Statements {
		if claim := FactClaim(s.Fact); s.Stance == StanceNew && !seen[claim] {
			seen[claim], judgements = true, append(judgements, r.Judgement(s))
		}
	}
	return judgements
}

// Judgement returns the one that accepts a statement, with its sentence as the ground.
func (r *Reading) Judgement(s ReadStatement) Judgement {
	return Judgement{Claim: FactClaim(s.Fact), True: true, Quote: s.Quote, Source: r.Source}
}

func (d *Daemon) acceptNew(reading *Reading, who string) error {
	judgements := reading.NewJudgements()
	if len(judgements) == 0 {
		return nil
	}
	verdicts, err := d.Judge(who, judgements...)
	for _, v := range verdicts {
		reading.Verdicts = append(reading.Verdicts, v.ID)
	}
	return err
}

// WriteTriples writes the text's triples as CSV, in its own words, while it reads.
func (d *Daemon) WriteTriples(ctx context.Context, request ReadRequest, w io.Writer) error {
	doc, err := d.textOf(ctx, request, min(cmp.Or(request.MaxBytes, MaxTriplesBytes), MaxTriplesBytes))
	if err != nil {
		return err
	}
	if request.Pipeline+request.Only == "" { // nothing needs linking
		request.Only = reader.Pipeline{Coreference: reader.Default.Coreference, Extractors: reader.Default.Extractors}.String()
	}
	out := bufio.NewWriter(w)
	table := export.NewCSV(out)
	table.Row("subject", "relation", "object", "details", "mood", "confidence", "extractor", "sentence")
	_, err = d.readPassages(ctx, doc, request, func(p reader.Passage) error {
		for _, t := range p.Triples {
			if t.Object != "" {
				table.Row(t.Subject, t.Relation, t.Object, strings.Join(t.Details, " | "), string(t.Mood),
					strconv.FormatFloat(t.Confidence, 'f', 2, 64), t.Extractor, t.Sentence.In(doc.Text))
			}
		}
		_, err := out.Write(nil) // reports an earlier failure
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// textOf returns the prose of a request.
func (d *Daemon) textOf(ctx context.Context, request ReadRequest, limit int) (doc corpus.Document, err error) {
	switch hasText := strings.TrimSpace(request.Text) != ""; {
	case hasText && request.URL == "" && request.File == nil:
		doc = corpus.Document{URL: request.Name, Text: strings.ToValidUTF8(request.Text, "\uFFFD")}
	case !hasText && request.URL != "" && request.File == nil:
		doc, err = crawler.FetchOne(ctx, request.URL, request.Named, d.Settings.options())
	case !hasText && request.URL == "" && request.File != nil:
		doc, err = crawler.ReadOne(ctx, request.Name, request.File)
	default:
		err = errors.New("give one of a text, a file and a URL")
	}
	switch doc.Title = cmp.Or(request.Title, doc.Title); {
	case err != nil:
	case doc.Text == "":
		err = errors.New("it has lists or tables, but no sentence: add it as a source to learn from those")
	case len(doc.Text) > limit:
		err = fmt.Errorf("the text has %d KiB, over the limit of %d KiB: read it in parts, or add it as a source", (len(doc.Text)+1023)>>10, limit>>10)
	}
	return doc, err
}

func (d *Daemon) readPassages(ctx context.Context, doc corpus.Document, request ReadRequest, take func(reader.Passage) error) (*readerKit, error) {
	if request.Pipeline != "" && request.Only != "" {
		return nil, errors.New("either fix a pipeline, or run components alone")
	}
	fixed, err := reader.ParsePipeline(request.Pipeline + request.Only)
	if err != nil {
		return nil, err
	}
	kit, err := d.readerKit(ctx)
	if err != nil {
		return nil, err
	}
	// No snapshot is held, for a book would keep the store from reusing pages.
	stored := &reader.Stored{KB: d.KB.Reader}
	options := kit.Options
	options.Graph = reader.Union{stored, kit.Graph}
	err = reader.New(options).Read(ctx, reader.Request{Title: doc.Title, Text: doc.Text, Fixed: fixed, Alone: request.Only != ""}, take)
	return kit, cmp.Or(err, stored.Err)
}
