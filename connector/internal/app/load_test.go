//go:build load

package app

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/database/testdb"
)

var (
	binary     = flag.String("reckon", "", "the binary to load")
	users      = flag.Int("users", 500, "how many users there are; a third of those who ask want a metric")
	onlyRead   = flag.Int("readers", 10, "how many of the users only open a report's page, which costs about a second of CPU")
	outsiders  = flag.Int("agents", 8, "how many MCP clients work among them")
	schedules  = flag.Int("schedules", 8, "how many schedules fall due each minute")
	connectors = flag.Int("connectors", 2, "how many connectors share a PostgreSQL store; one has SQLite")
	pause      = flag.Duration("pause", time.Minute, "the longest that anyone rests between questions or pages")
	duration   = flag.Duration("for", 10*time.Minute, "how long they keep asking")
)

// TestLoad measures real `reckon serve`s through their /metrics, so that the users' own goroutines and memory do not count.
func TestLoad(t *testing.T) {
	require.Less(t, *onlyRead, *users, "readers are among the users; raise -users or lower -readers")
	db := testdb.Postgres(t)
	db.MustExec(`CREATE TABLE orders AS SELECT n AS id, n * 1.25 AS total, now() AS placed_at, 'note ' || n AS note FROM generate_series(1, 900) n`)
	var total string
	require.NoError(t, db.Get(&total, `SELECT trim_scale(sum(total))::text FROM orders`))
	revenues := seedSales(t, db)
	model := modeltest.New(t, modeltest.OpenAI)
	model.Handle(scriptedReply)
	// A server of this test's own, so that it can drop the connectors' idle connections.
	upstream := httptest.NewServer(model)
	defer upstream.Close()
	model.URL = upstream.URL
	chat := newChat(t, total)
	fleet := startFleet(t, db, model, chat.URL)
	transport := &http.Transport{MaxIdleConnsPerHost: *users}
	client := &http.Client{Transport: transport}
	before := fleet.sample()

	var asked acknowledged
	questions, measures, pages, computations := &timings{}, &timings{}, &timings{}, &timings{}
	var work []task
	page := fleet.shareRevenue(fleet.pair(client, "finance"))
	for n := range *users - *onlyRead {
		browser := fleet.pair(client, fmt.Sprint("user-", n))
		if n%3 == 2 {
			work = append(work, measures.of(func(random *rand.Rand) error { return asked.askRevenue(t.Context(), browser, revenues.pick(random)) }))
		} else {
			work = append(work, questions.of(func(*rand.Rand) error { return asked.askLate(t.Context(), browser) }))
		}
	}
	for n := range *onlyRead {
		reader := fleet.reader(transport, n)
		work = append(work, pages.of(func(random *rand.Rand) error { return reader.open(page, revenues.pick(random)) }))
	}
	for n := range *outsiders {
		agent := fleet.outsider(n)
		work = append(work, computations.of(func(*rand.Rand) error { return agent.sum(total) }))
	}
	var owners []*apitest.Client
	for n := range *schedules {
		owners = append(owners, fleet.pair(client, fmt.Sprint("scheduler-", n)))
	}
	endSchedules := chat.schedule(owners)

	end := time.Now().Add(*duration)
	var everyone sync.WaitGroup
	for n, once := range work {
		everyone.Go(func() {
			random := rand.New(rand.NewPCG(uint64(n), 0))
			for next := time.Now(); ; next = time.Now() {
				if next = next.Add(time.Duration(random.Int64N(int64(*pause)))); next.After(end) {
					return
				}
				if time.Sleep(time.Until(next)); !assert.NoError(t, once(random)) {
					return
				}
			}
		})
	}
	var backup *heldBackup
	var samples []gaugeSample
	for ; time.Now().Before(end); time.Sleep(*duration / 100) {
		if samples = append(samples, fleet.sample()); backup == nil && time.Until(end) < *duration/2 {
			backup = fleet.backUp(asked.turns())
		}
	}
	everyone.Wait()
	delivered := endSchedules()
	transport.CloseIdleConnections()
	upstream.CloseClientConnections()

	t.Logf("%d users, of whom %d only read, %d connectors, %s", *users, *onlyRead, *connectors, *duration)
	t.Logf("questions: %s", questions)
	t.Logf("questions that a metric answers: %s", measures)
	t.Logf("readers' pages: %s", pages)
	t.Logf("MCP: %s", computations)
	t.Logf("schedules: %d due times, each delivered once", delivered)
	fleet.requireFlat(before, samples)
	backup.requireWhole()
}

// A task is what one user or client does again and again.
type task func(*rand.Rand) error

// timings are how long each piece of one kind of work took.
type timings struct {
	sync.Mutex
	all []time.Duration
}

func (t *timings) of(work task) task {
	return func(random *rand.Rand) error {
		began := time.Now()
		err := work(random)
		t.Lock()
		defer t.Unlock()
		t.all = append(t.all, time.Since(began).Round(time.Millisecond))
		return err
	}
}

func (t *timings) String() string {
	if slices.Sort(t.all); len(t.all) == 0 {
		return "none"
	}
	at := func(percent int) time.Duration { return t.all[(len(t.all)-1)*percent/100] }
	return fmt.Sprintf("%d, with a median of %s, a 95th percentile of %s and a longest of %s", len(t.all), at(50), at(95), at(100))
}
