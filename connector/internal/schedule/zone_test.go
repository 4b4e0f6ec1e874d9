package schedule

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

func TestANewZoneNeitherSkipsNorDoublesADay(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 1))
	zones := []string{"UTC", "America/New_York", "Pacific/Pago_Pago", "Pacific/Kiritimati", "Asia/Kathmandu", "Europe/Berlin"}
	for range 2000 {
		from, to, hour := zones[random.IntN(len(zones))], zones[random.IntN(len(zones))], 4+random.IntN(20)
		cron := fmt.Sprintf("0 %d * * *", hour)
		old, moved := timetableIn(t, from, cron), timetableIn(t, to, cron)
		last := old.next(time.Date(2027, 1, 1+random.IntN(365), 0, 0, 0, 0, time.UTC))
		now, runs := last.Add(time.Duration(random.IntN(23*60))*time.Minute), []protocol.ScheduleRun{{ByHand: true}, {Due: last}}
		next := moved.nextOf(store.Schedule{Zone: from, Next: old.next(last)}, runs, now)
		const reading = "2006-01-02 15:04"
		require.Equal(t, last.In(old.zone).AddDate(0, 0, 1).Format(reading), next.In(moved.zone).Format(reading), "%s to %s at %v", from, to, now)

		rhythm := timetableIn(t, from, "*/15 * * * *")
		next = timetableIn(t, to, rhythm.text).nextOf(store.Schedule{Zone: from, Next: rhythm.next(now)}, runs, now)
		require.Equal(t, rhythm.next(now), next, "a rhythm goes on")
	}
}
