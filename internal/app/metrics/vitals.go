package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/promisepatch/promisepatch/internal/store"
	"github.com/promisepatch/promisepatch/internal/store/db"
)

// vitals are read from the database at each scrape, so every process tells of the whole kitchen, even
// of work that waits for a process which is gone.
type vitals struct{ store *store.Store }

type gauge struct {
	name, help string
	value      float64
}

func gaugesOf(v db.VitalsRow) []gauge {
	return []gauge{
		{"signal_wait_seconds", "How long the oldest stored change has waited for Temporal to take its signal.", v.SignalWait},
		{"work_wait_seconds", "How long the oldest report, fix, answer or deadline has waited for a worker.", v.WorkWait},
		{"orders_age_seconds", "How long ago the order system was last polled with success.", v.OrdersAge},
		{"stalled_orders", "Orders whose fix is waiting for the order system.", v.Stalled},
		{"undelivered_questions", "Questions that no channel has taken yet, though it was tried.", v.Undelivered},
		{"uncertain_orders", "Orders in a case of which nobody can tell whether a write reached them.", v.Uncertain},
		{"held_orders", "Orders that wait for the owner's decision.", v.Held},
	}
}

func (g gauge) desc() *prometheus.Desc {
	return prometheus.NewDesc("promisepatch_"+g.name, g.help, nil, nil)
}

func (vitals) Describe(to chan<- *prometheus.Desc) {
	for _, g := range gaugesOf(db.VitalsRow{}) {
		to <- g.desc()
	}
}

// Collect gives nothing while the database is down, which promisepatch_ready shows.
func (v vitals) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapePatience)
	defer cancel()
	if row, err := v.store.Vitals(ctx); err == nil {
		for _, g := range gaugesOf(row) {
			to <- prometheus.MustNewConstMetric(g.desc(), prometheus.GaugeValue, g.value)
		}
	}
}
