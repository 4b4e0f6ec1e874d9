// Package metrics counts what a connector does, for Prometheus. Anyone who can
// reach the port may read them, so no label names a user, environment or tenant.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"reckon/protocol"
)

// Metrics is one connector's registry. Each histogram's _count is also its counter.
type Metrics struct {
	registry *prometheus.Registry
	requests *prometheus.HistogramVec
	steps    *prometheus.HistogramVec
	model    *prometheus.HistogramVec
	tokens   *prometheus.CounterVec
	reloads  *prometheus.CounterVec

	schedules scheduleCounters
}

// New starts every count at zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	promauto.With(registry).NewGauge(prometheus.GaugeOpts{
		Name: "reckon_start_time_seconds", Help: "When the connector started.",
	}).SetToCurrentTime()
	histogram := func(name, help string, labels ...string) *prometheus.HistogramVec {
		return promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
			Namespace: "reckon",
			Name:      name + "_duration_seconds",
			Help:      help,
			Buckets:   []float64{0.005, 0.025, 0.1, 0.25, 1, 2.5, 5, 10, 30, 120},
		}, labels)
	}
	return &Metrics{
		registry: registry,
		requests: histogram("http_request", "Time to answer a request.", "route", "status"),
		steps:    histogram("step", "Time that a step ran for.", "tool", "outcome"),
		model:    histogram("model_request", "Time for the model's whole reply.", "outcome"),
		tokens: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "reckon_model_tokens_total", Help: "Tokens as the provider counted them. Input includes cached.",
		}, []string{"kind"}),
		reloads: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "reckon_reloads_total", Help: "Reloads, by whether the new configuration was taken.",
		}, []string{"taken"}),
		schedules: newScheduleCounters(registry),
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Request records a request. The route is its template, never a path with an id in it.
func (m *Metrics) Request(route string, status int, d time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Observe(d.Seconds())
}

// Step records a step that has ended. The tool is one of Reckon's, never a name that the model made up.
func (m *Metrics) Step(tool, outcome string, d time.Duration) {
	m.steps.WithLabelValues(tool, outcome).Observe(d.Seconds())
}

// ModelRequest records one reply from the agent, or its failure.
func (m *Metrics) ModelRequest(outcome string, d time.Duration) {
	m.model.WithLabelValues(outcome).Observe(d.Seconds())
}

// ModelTokens records those of one reply.
func (m *Metrics) ModelTokens(usage protocol.Usage) {
	for kind, count := range map[string]int64{"input": usage.Input, "cached": usage.Cached, "output": usage.Output} {
		m.tokens.WithLabelValues(kind).Add(float64(max(count, 0)))
	}
}

// Reload records an attempt to take a new configuration.
func (m *Metrics) Reload(taken bool) { m.reloads.WithLabelValues(strconv.FormatBool(taken)).Inc() }
