package daemon

import (
	"maps"
	"math"
	"slices"

	"nell/kb"
)

// Precision is the share of audit labels that say "right", with its 95% interval.
type Precision struct {
	Predicate string  `json:"predicate,omitempty"`
	Labels    int     `json:"labels"`
	Right     int     `json:"right"`
	Estimate  float64 `json:"estimate"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
}

// AuditReport is what the audit's labels show.
type AuditReport struct {
	// Overall weighs each audited predicate by its beliefs, so that auditing one
	// of them more closely does not tilt it.
	Overall Precision `json:"overall"`
	// Coverage is the share of the beliefs, seeds aside, in audited predicates.
	Coverage   float64     `json:"coverage"`
	Predicates []Precision `json:"predicates"`
	// History is Overall as the labels accumulated.
	History []Precision `json:"history"`
}

// Audit reports the precision that the labels so far support. The report is
// shared, and must not be changed.
func (d *Daemon) Audit() (*AuditReport, error) { return d.memos.audit.get(d, d.reportAudit) }

func (d *Daemon) reportAudit() (*AuditReport, error) {
	labels, err := d.auditLabels()
	if err != nil {
		return nil, err
	}
	counts, err := d.KB.Counts()
	if err != nil {
		return nil, err
	}
	const maxPoints = 60
	report, strata := &AuditReport{Predicates: []Precision{}, History: []Precision{}}, map[string]Precision{}
	for i, label := range labels {
		p := strata[label.Fact.Group()]
		if p.Predicate, p.Labels = label.Fact.Group(), p.Labels+1; label.True {
			p.Right++
		}
		if strata[p.Predicate] = p; (len(labels)-1-i)%(1+len(labels)/maxPoints) == 0 {
			report.History = append(report.History, stratified(strata, counts))
		}
	}
	report.Overall = stratified(strata, counts)
	total := kb.Total(counts)
	for _, name := range slices.Sorted(maps.Keys(strata)) {
		p := strata[name]
		p.setInterval(float64(p.Right)/float64(p.Labels), float64(p.Labels))
		report.Predicates = append(report.Predicates, p)
		report.Coverage += float64(counts[name].Beliefs-counts[name].Seeds) / float64(max(1, total.Beliefs-total.Seeds))
	}
	return report, nil
}

// auditLabels returns each claim's latest label, oldest first. A label counts
// even after a trainer's verdict has replaced it: otherwise correcting the
// audit's errors would raise its figure.
func (d *Daemon) auditLabels() (labels []kb.Verdict, err error) {
	history, err := d.VerdictHistory()
	seen := map[Claim]bool{}
	for _, v := range history {
		if claim := verdictClaim(v.Verdict); v.Audit && v.Fact != nil && v.UndoneBy == "" && !seen[claim] {
			seen[claim], labels = true, append(labels, v.Verdict)
		}
	}
	slices.Reverse(labels)
	return labels, err
}

// stratified takes its interval from Kish's effective sample size.
func stratified(strata map[string]Precision, counts map[string]kb.Counts) (all Precision) {
	var right, sum, squares float64
	for _, name := range slices.Sorted(maps.Keys(strata)) {
		p := strata[name]
		population := float64(counts[name].Beliefs - counts[name].Seeds + p.Labels - p.Right) // the wrong ones have left
		weight := max(1, population/float64(p.Labels))
		right += weight * float64(p.Right)
		sum += weight * float64(p.Labels)
		squares += weight * weight * float64(p.Labels)
		all.Labels, all.Right = all.Labels+p.Labels, all.Right+p.Right
	}
	if all.High = 1; sum > 0 {
		all.setInterval(right/sum, sum*sum/squares)
	}
	return all
}

// setInterval uses Wilson's score interval, which holds for few labels and for
// shares near 1.
func (p *Precision) setInterval(share, n float64) {
	const z = 1.96
	centre, spread, scale := share+z*z/(2*n), z*math.Sqrt(max(0, share*(1-share))/n+z*z/(4*n*n)), 1+z*z/n
	round := func(x float64) float64 { return math.Round(1000*min(max(x, 0), 1)) / 1000 }
	p.Estimate, p.Low, p.High = round(share), round((centre-spread)/scale), round((centre+spread)/scale)
}
