package schedule

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
)

func TestHowLongARunGoesOnTrying(t *testing.T) {
	for _, c := range []struct {
		cron         string
		since        time.Duration
		byHand, want bool
	}{
		{"0 8 * * *", 23 * time.Hour, false, true}, {"0 8 * * *", 25 * time.Hour, false, false},
		{"* * * * *", 18 * time.Minute, false, true}, {"* * * * *", 21 * time.Minute, false, false},
		{"0 8 * * *", time.Hour, true, false},
	} {
		e := &errand{current: func() *Service { return &Service{Config: &config.Config{}} }}
		e.schedule.Cron, e.run.ByHand, e.run.Began = c.cron, c.byHand, time.Now().Add(-c.since)
		require.Equal(t, c.want, e.nextTry(len(retryPauses)+1, 0, deliveryPatience) != nil, "%+v", c)
	}
}
