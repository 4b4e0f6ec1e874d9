package schedule_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

// command is the built `reckon`, on a fixture's configuration.
type command struct {
	*fixture
	binary string
}

func build(f *fixture) command {
	c := command{f, filepath.Join(f.TempDir(), "reckon")}
	output, err := exec.Command("go", "build", "-o", c.binary, "reckon/connector/cmd/reckon").CombinedOutput()
	require.NoError(f, err, "%s", output)
	return c
}

func (c command) with(args ...string) *exec.Cmd {
	cmd := exec.Command(c.binary, append(args, "--config", filepath.Join(c.folder, "reckon.toml"))...)
	cmd.Env = append(os.Environ(), "SUDO_USER=operator")
	return cmd
}

func (c command) say(args ...string) string {
	c.Helper()
	var complaint strings.Builder
	cmd := c.with(args...)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	require.NoError(c, err, "%s%s", output, &complaint)
	return strings.TrimSpace(string(output))
}

func (c command) schedule(report, cron string, flags ...string) (added protocol.Schedule) {
	c.Helper()
	require.NoError(c, json.Unmarshal([]byte(c.say(append([]string{"schedule", "add", report, "--json", "--cron", cron}, flags...)...)), &added))
	return added
}

// serve starts a connector, and returns the way to kill it with no warning.
func (c command) serve() (kill func()) {
	cmd := c.with("serve")
	require.NoError(c, cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	c.Cleanup(kill)
	return kill
}

// RECKON_SCHEDULES makes a longer trial, as in `go tool task faults`, and RECKON_SEED another.
func TestTwoConnectorsAndKills(t *testing.T) {
	count, _ := strconv.Atoi(cmp.Or(os.Getenv("RECKON_SCHEDULES"), "2"))
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("RECKON_SEED"), "16"), 10, 64)
	random := rand.New(rand.NewPCG(seed, 0))

	f := configure(t, fmt.Sprintf("store = %q", testdb.Postgres(t).URL), nil)
	reckon := build(f)
	recipe, err := json.Marshal(payouts())
	require.NoError(t, err)
	f.write("payouts.json", string(recipe))
	report := reckon.say("report", "import", filepath.Join(f.folder, "payouts.json"), "--share")

	// A week without a connector leaves each daily schedule seven due times, which both connectors then want at once.
	const missedDays = 7
	f.open()
	var schedules []protocol.Schedule
	for i := range count {
		added := reckon.schedule(report, distantCron(), "--webhook", "finance", "--to", fmt.Sprintf("a%d@example.com", i), "--to", fmt.Sprintf("b%d@example.com", i))
		f.backdate(added.ID, missedDays*day)
		schedules = append(schedules, added)
	}
	// The receivers are slow to confirm, so that a kill often finds a message that has arrived and is not yet known to have.
	for _, box := range []*inbox{f.mail, f.hooks} {
		box.behave(nil, func(func()) { time.Sleep(300 * time.Millisecond) })
	}

	kills, replicas := 0, []func(){reckon.serve(), reckon.serve()}
	arrived := func() int { return len(f.mail.all()) + len(f.hooks.all()) }
	unclaimed := func() bool {
		_, err := f.app.Store.LongestDue(t.Context(), time.Now())
		return err == nil
	}
	for unclaimed() {
		// Each kill waits for progress, so that a slow machine has as many as a fast one.
		wanted := arrived() + 1 + random.IntN(6)
		require.Eventually(t, func() bool { return arrived() >= wanted || !unclaimed() }, patience, 5*time.Millisecond)
		time.Sleep(time.Duration(random.IntN(1000)) * time.Millisecond)
		victim := random.IntN(2)
		replicas[victim]()
		replicas[victim], kills = reckon.serve(), kills+1
	}

	tally := map[string]int{}
	for _, schedule := range schedules {
		runs := f.ended(schedule.ID, numbering(missedDays))
		require.Len(t, runs, missedDays)
		messages := slices.Concat(f.mail.all(), f.hooks.all())
		for age, run := range runs {
			require.Equal(t, schedule.Timetable.Next[0].Add(-time.Duration(age+1)*day), run.Due)
			require.Len(t, run.Deliveries, 3)
			tally["runs "+string(run.Outcome)]++
			for i, delivery := range run.Deliveries {
				got := slices.DeleteFunc(slices.Clone(messages), func(m received) bool { return m.id != fmt.Sprintf("%s.%d", run.ID, i) })
				require.LessOrEqual(t, len(got), 1, "nobody has two messages for one due time")
				hasReport := len(got) == 1 && strings.Contains(got[0].text, "7,341,255")
				if hasReport {
					require.Contains(t, got[0].text, "Payouts of "+dayBefore(run.Due))
				} else {
					require.Equal(t, protocol.RunFailed, run.Outcome, "a report that did not arrive is shown as failed")
				}
				if delivery.State == protocol.DeliverySent {
					require.Len(t, got, 1)
				} else {
					require.Contains(t, delivery.Error, "may or may not have arrived", "all others are told of a failure")
				}
				tally[fmt.Sprintf("%s, %d arrived, report %t", delivery.State, len(got), hasReport)]++
				tally["messages"] += len(got)
			}
		}
	}
	t.Logf("seed %d, %d kills: %v", seed, kills, tally)
	require.Equal(t, arrived(), tally["messages"], "every message belongs to a recorded run")
	require.Positive(t, tally["runs delivered"]+tally["sent, 1 arrived, report true"])

	stops(reckon, report)
}

// stops goes on with the two connectors, through the ways in which a schedule loses its right to run.
func stops(reckon command, report string) {
	f := reckon.fixture
	f.mail.behave(nil, nil)
	f.pairInStore("colleague")
	shared := reckon.schedule(report, distantCron(), "--user", "colleague", "--to", "unshared@example.com")
	own := reckon.schedule(report, distantCron(), "--to", "revoked@example.com")
	require.Equal(f, "delivered", reckon.say("schedule", "run", shared.ID))

	_, err := f.app.Store.ChangeReport(f.Context(), report, protocol.ReportChange{Shared: new(false)})
	require.NoError(f, err)
	reckon.say("users", "revoke", "operator")
	f.mail.behave(nil, nil)
	for _, id := range []string{shared.ID, own.ID} {
		f.backdate(id, 3*day)
		f.ended(id, func(runs []protocol.ScheduleRun) bool {
			return slices.ContainsFunc(runs, func(run protocol.ScheduleRun) bool { return !run.ByHand })
		})
		output, err := reckon.with("schedule", "run", id).CombinedOutput()
		require.Error(f, err)
		require.Contains(f, string(output), "This schedule has stopped")
	}
	var told []string
	for _, email := range f.mail.all() {
		told = append(told, email.to+" "+email.subject)
		requireNoData(f, fmt.Sprint(email))
	}
	require.ElementsMatch(f, []string{"unshared@example.com Stopped: Payouts of [from]", "revoked@example.com Stopped: Payouts of [from]"}, told)
	require.Contains(f, reckon.say("schedule", "list"), "no longer shared with colleague")
	reckon.say("schedule", "remove", shared.ID)
	require.NotContains(f, reckon.say("schedule", "list"), shared.ID)
}
