package schedule_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/schedule"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var faultRuns = flag.Int("faults", 4, "how many seeds to inject a fault with")

var recipients = []string{"a@example.com", "b@example.com", "c@example.com"}

// Even seeds kill a process of the headless browser at some point of a run, and odd ones have the mail server misbehave.
func TestFaultsWithNobodyWatching(t *testing.T) {
	f := configureAlone(t, "", nil).withReport() // Beside other tests, it would kill their browsers too.
	var total string
	require.NoError(t, f.shop.Get(&total, `SELECT printf('%,d', sum(amount)) FROM payouts`))
	whole := func(m received) bool { return strings.Contains(m.text, "worth "+total+".") && len(m.files) == 2 }
	// A schedule may be run by hand only so often.
	run := func() protocol.ScheduleRun {
		id := f.add(func(r *request) { r.To = recipients }).ID
		defer func() { require.NoError(t, f.owner.Do(t.Context(), "DELETE", "/v1/schedules/"+id, nil, nil)) }()
		return f.run(id)
	}
	healthy := func() {
		f.mail.behave(nil, nil)
		ended := run()
		require.Equal(t, protocol.RunDelivered, ended.Outcome, "the next run works: %+v", ended)
		require.Len(t, slices.DeleteFunc(f.mail.all(), func(m received) bool { return !whole(m) }), len(recipients))
		f.mail.behave(nil, nil)
	}
	progress := func() int { return len(f.audit(store.AuditStepStart)) + len(f.audit(store.AuditStepEnd)) }
	before := progress()
	healthy()
	points, failures := progress()-before, 0
	for seed := range *faultRuns {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var fault sync.WaitGroup
		if seed%2 == 0 {
			// A kill is placed by the steps that have started and ended, so a slow machine tries the same points as a fast one.
			point := progress() + random.IntN(points+1)
			fault.Go(func() {
				assert.Eventually(t, func() bool { return progress() >= point }, patience, often, "seed %d", seed)
				killPartOfBrowser(random)
			})
		} else {
			misbehave(f.mail, random)
		}
		ended := run()
		fault.Wait()

		reports := 0
		for _, to := range recipients {
			theirs := slices.DeleteFunc(f.mail.all(), func(m received) bool { return m.to != to })
			require.LessOrEqual(t, len(theirs), 1, "seed %d: nobody is sent two", seed)
			if seed%2 == 0 {
				require.Len(t, theirs, 1, "seed %d: a failure is delivered too", seed)
			}
			if len(theirs) == 1 && whole(theirs[0]) {
				reports++
			} else if len(theirs) == 1 {
				requireNoData(t, fmt.Sprint(theirs[0]))
			}
		}
		if ended.Outcome != protocol.RunFailed {
			require.Equal(t, len(recipients), reports, "seed %d: a run that missed anyone is shown as failed: %+v", seed, ended)
		} else {
			failures++
		}
		require.Subset(t, f.audited(store.AuditStepEnd), f.audited(store.AuditStepStart), "seed %d: every step that started has its end", seed)
		healthy()
	}
	t.Logf("%d seeds, of which %d ended as a failed run", *faultRuns, failures)
}

// Each seed has the database, the mail server or a webhook down at a due time, and half restart the connector meanwhile.
func TestFaultsAtADueTime(t *testing.T) {
	server, err := testdb.Start("postgres")
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Close() })
	f := configureAlone(t, "", nil).withReport()
	db := testdb.On(t, "postgres", server.URL)
	f.report = f.onPostgres(db)
	for seed := range *faultRuns {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		id := f.add(func(r *request) { bothWays(r); r.To = recipients }).ID
		// A run by hand would have given up by then.
		failures := 5 + random.IntN(3)
		var lasted func(store.HeldRun) bool
		switch seed % 3 {
		case 0:
			require.NoError(t, server.Stop())
			lasted = func(run store.HeldRun) bool {
				return run.Postponed >= failures && run.Outcome == protocol.RunWaiting && strings.Contains(run.Reason, "could not reach the database")
			}
		case 1:
			f.mail.behave(notNow, nil)
			lasted = func(run store.HeldRun) bool { return attempted(failures)(run.ScheduleRun) }
		case 2:
			f.hooks.behave(func(string) error { return status(http.StatusServiceUnavailable) }, nil)
			lasted = func(run store.HeldRun) bool { return len(run.Deliveries) > 0 && run.Deliveries[0].Attempts >= failures }
		}
		f.backdate(id, day)
		require.Eventually(t, func() bool {
			open, _ := f.app.Store.OpenRuns(t.Context())
			return slices.ContainsFunc(open, lasted)
		}, patience, often, "seed %d", seed)
		survey, err := schedule.Examine(t.Context(), f.app.Store, nil)
		require.NoError(t, err)
		require.Equal(t, []string{id}, survey.Overdue, "seed %d", seed)
		if seed/3%2 != seed%3%2 {
			f.stop()
			f.start()
		}
		switch seed % 3 {
		case 0:
			require.NoError(t, server.Start())
		case 1:
			f.mail.behave(nil, nil)
		case 2:
			f.hooks.behave(nil, nil)
		}

		runs := f.ended(id, numbering(1))
		require.Equal(t, [2]any{1, protocol.RunDelivered}, [2]any{len(runs), runs[0].Outcome}, "seed %d: %+v", seed, runs)
		var reached []string
		for _, message := range slices.Concat(f.mail.all(), f.hooks.all()) {
			require.Contains(t, message.text, "1 were late, of payouts worth 55.", "seed %d", seed)
			reached = append(reached, message.to)
		}
		require.ElementsMatch(t, append([]string{"finance"}, recipients...), reached, "seed %d: each has it once", seed)
		f.mail.behave(nil, nil)
		f.hooks.behave(nil, nil)
		require.NoError(t, f.owner.Do(t.Context(), http.MethodDelete, "/v1/schedules/"+id, nil, nil))
	}
}

func (f *fixture) audited(event store.AuditEvent) map[string]bool {
	steps := map[string]bool{}
	for _, record := range f.audit(event) {
		steps[record.Investigation+" "+record.Step] = true
	}
	return steps
}

// misbehave has the server put off, refuse or hang up on about half of what it is sent.
func misbehave(box *inbox, random *rand.Rand) {
	var mutex sync.Mutex
	below := func(n int) int {
		mutex.Lock()
		defer mutex.Unlock()
		return random.IntN(n)
	}
	box.behave(func(string) error {
		if code := []int{421, 451, 550, 0, 0, 0}[below(6)]; code != 0 {
			return &smtp.SMTPError{Code: code, Message: "Not now"}
		}
		return nil
	}, func(hangUp func()) {
		if below(3) == 0 {
			hangUp()
		}
	})
}

// killPartOfBrowser picks among this process's descendants, which are all Chromium's. Half the time it is the first.
func killPartOfBrowser(random *rand.Rand) {
	children := map[int][]int{}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		text, _ := os.ReadFile(path)
		if fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:])); len(fields) > 1 {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], id)
		}
	}
	family := children[os.Getpid()]
	for at := 0; at < len(family); at++ {
		family = append(family, children[family[at]]...)
	}
	if len(family) > 0 {
		_ = syscall.Kill(family[random.IntN(2)*random.IntN(len(family))], syscall.SIGKILL)
	}
}
