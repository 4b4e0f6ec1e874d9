package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"reckon/protocol"
)

type scheduleCounters struct{ runs, deliveries *prometheus.CounterVec }

func newScheduleCounters(registry *prometheus.Registry) scheduleCounters {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Namespace: "reckon", Name: name, Help: help}, labels)
	}
	c := scheduleCounters{
		runs:       counter("schedule_runs_total", "Runs of schedules that have ended.", "outcome"),
		deliveries: counter("schedule_deliveries_total", "Messages that were sent, or given up.", "channel", "outcome"),
	}
	// An alert on an increase misses the first failure of a series that did not exist at zero.
	c.runs.WithLabelValues(string(protocol.RunFailed))
	for _, channel := range []protocol.Channel{protocol.ChannelEmail, protocol.ChannelWebhook} {
		c.deliveries.WithLabelValues(string(channel), string(protocol.DeliveryFailed))
	}
	return c
}

// ScheduleRun records a run that has ended, with its deliveries.
func (m *Metrics) ScheduleRun(run protocol.ScheduleRun) {
	m.schedules.runs.WithLabelValues(string(run.Outcome)).Inc()
	for _, delivery := range run.Deliveries {
		m.schedules.deliveries.WithLabelValues(string(delivery.Channel), string(delivery.State)).Inc()
	}
}
