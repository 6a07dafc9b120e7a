package daemon

import (
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"nell/kb"
)

// Health answers 200 while the store can be read. A failing job does not change
// that, since a restart would not mend it: see nell_problems.
func (d *Daemon) Health() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if _, err := d.KB.State(); err != nil {
			http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
}

// Metrics serves the status, and the process's use of the machine, to Prometheus.
func (d *Daemon) Metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(statusCollector{d}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// statusCollector describes nothing in advance, which Prometheus allows.
type statusCollector struct{ d *Daemon }

func (statusCollector) Describe(chan<- *prometheus.Desc) {}

func (c statusCollector) Collect(metrics chan<- prometheus.Metric) {
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc("nell_"+name, help, nil, labels), prometheus.GaugeValue, value)
	}
	s, err := c.d.Status()
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
		return
	}
	problems, settled := len(s.Problems), 0.0
	for _, source := range s.Sources {
		if source.Problem != "" {
			problems++
		}
	}
	if s.Settled {
		settled = 1
	}
	gauge("build_info", "The version of nell.", 1, prometheus.Labels{"version": s.Version})
	gauge("beliefs", "Beliefs, seeds included.", float64(s.Beliefs), nil)
	gauge("candidates", "Stored candidates.", float64(s.Candidates), nil)
	gauge("documents", "Live documents.", float64(s.Documents), nil)
	gauge("sources", "Sources.", float64(len(s.Sources)), nil)
	gauge("workers", "Live workers on other machines.", float64(len(s.Workers)), nil)
	gauge("iteration", "The number of the last iteration.", float64(s.Iteration), nil)
	gauge("last_iteration_timestamp_seconds", "When it was committed.", float64(max(0, s.Learned.Unix())), nil)
	gauge("last_pass_seconds", "How long the last full pass took.", float64(c.d.learner.cost.Load())/1e9, nil)
	gauge("settled", "1 if learning would change nothing.", settled, nil)
	gauge("problems", "Failing jobs and unreadable sources.", float64(problems), nil)
	gauge("words", "Words in the corpus's sentences.", float64(s.Annotation.TotalWords), nil)
	gauge("annotated_words", "Words that the sentence encoder has read.", float64(s.Annotation.ReadWords), nil)
	gauge("encoder_fallback", "1 if the compact encoder replaces the pretrained one.", float64(min(1, len(s.Annotation.FallbackReason))), nil)
	gauge("disk_bytes", "The size of the store, the corpus and the annotations.", float64(s.DiskBytes), nil)
	gauge("disk_budget_bytes", "The size at which reading stops, or 0.", float64(c.d.Settings.DiskBudget), nil)
	for _, fate := range kb.Fates {
		items := 0
		for _, source := range s.Sources {
			items += source.Fates[fate]
		}
		gauge("items", "Files and pages, by what became of them.", float64(items), prometheus.Labels{"fate": string(fate)})
	}
}
