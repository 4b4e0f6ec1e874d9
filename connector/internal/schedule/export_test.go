package schedule

import "time"

func init() {
	retryPauses = []time.Duration{time.Millisecond, time.Millisecond, 200 * time.Millisecond}
	attendedPauses = retryPauses[:2]
}
