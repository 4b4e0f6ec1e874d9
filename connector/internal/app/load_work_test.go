//go:build load

package app

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/protocol"
)

const (
	sumOfTotals = `String(exact.sum(orders, "total"))`
	lateAnswer  = "{{s2.late}} were late."
)

// scriptedReply answers both kinds of question.
func scriptedReply(request modeltest.Request) modeltest.Reply {
	if asked := revenueQuestion.FindStringSubmatch(request.Messages[0].Text); asked != nil {
		return measureRevenue(asked[1], asked[2], asked[3])
	}
	return []modeltest.Reply{fetchOrders, modeltest.Call("run_js", js(`{"late":37}`)), modeltest.Say(lateAnswer)}[len(request.Results())]
}

// An answeredTurn is the whole of its investigation, and has two steps that succeeded.
type answeredTurn struct {
	id, question, reply string
	entries             int
}

// acknowledged are the turns that have been answered.
type acknowledged struct {
	sync.Mutex
	all []answeredTurn
}

func (a *acknowledged) turns() []answeredTurn {
	a.Lock()
	defer a.Unlock()
	return slices.Clone(a.all)
}

func (a *acknowledged) ask(ctx context.Context, browser *apitest.Client, question, reply string, isRight func(protocol.Thread) bool) error {
	path, err := browser.Create(ctx, protocol.NewInvestigation{})
	if err != nil {
		return err
	}
	if _, err := browser.Turn(ctx, path, question); err != nil {
		return err
	}
	var thread protocol.Thread
	if err := browser.Do(ctx, http.MethodGet, path, nil, &thread); err != nil {
		return err
	}
	last := thread.Entries[len(thread.Entries)-1]
	if last.Kind != protocol.EntryReply || last.Text != reply || len(thread.Steps) != 2 || !isRight(thread) {
		text, _ := json.Marshal(thread)
		return fmt.Errorf("a turn went wrong: %s", text)
	}
	a.Lock()
	a.all = append(a.all, answeredTurn{thread.Investigation.ID, question, reply, len(thread.Entries)})
	a.Unlock()
	return browser.Do(ctx, http.MethodGet, "/v1/investigations", nil, nil)
}

func (a *acknowledged) askLate(ctx context.Context, browser *apitest.Client) error {
	return a.ask(ctx, browser, "How many were late?", lateAnswer, func(thread protocol.Thread) bool {
		return thread.Investigation.RowsFetched == 900 && len(thread.Entries) == 4
	})
}

// outsider keeps to one connector, as the manual asks of a load balancer.
func (f *fleet) outsider(n int) mcpClient {
	token := reckon(f.T, f.path, "mcp", "token", "--user", fmt.Sprint("agent-", n))
	return (&fixture{T: f.T}).dial(overHTTP(f.addresses[n%len(f.addresses)]+"/mcp", bearer(token)), "")
}

func (c mcpClient) sum(want string) error {
	id := c.call("query", "sql", "SELECT * FROM orders", "dataset", "orders").Investigation
	if reply := c.call("run_js", "code", sumOfTotals, "investigation", id); !strings.Contains(string(reply.Result), `"`+want+`"`) {
		return fmt.Errorf("the sum is %s, and the reply was %s %s", want, reply.Result, reply.Error)
	}
	if reply := c.call("save_answer", "text", "It is {{s2}}.", "investigation", id); reply.failed {
		return fmt.Errorf("the answer was not saved: %s", reply.Error)
	}
	return nil
}

// chat takes the schedules' messages, each of which must have the right total.
type chat struct {
	*httptest.Server
	t          *testing.T
	mutex      sync.Mutex
	deliveries map[string]int
}

func newChat(t *testing.T, total string) *chat {
	c := &chat{t: t, deliveries: map[string]int{}}
	c.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		assert.Contains(t, string(text), "The total is "+total)
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.deliveries[r.Header.Get("Reckon-Delivery")]++
	}))
	t.Cleanup(c.Close)
	return c
}

// schedule gives each schedule an owner, since one user's may not all be due every minute. end counts what was delivered.
func (c *chat) schedule(owners []*apitest.Client) (end func() int) {
	ctx, began := c.t.Context(), time.Now()
	code, _ := json.Marshal(sumOfTotals)
	recipe := json.RawMessage(`{"reckon_report":1,"title":"Total","environment":"shop","blocks":[
		{"step":{"id":"s1","tool":"query","title":"Orders","args":{"sql":"SELECT * FROM orders","dataset":"orders"}}},
		{"step":{"id":"s2","tool":"run_js","title":"Sum","args":{"code":` + string(code) + `}}}, {"text":"The total is {{s2}}."}]}`)
	for _, owner := range owners {
		var saved protocol.Report
		require.NoError(c.t, owner.Do(ctx, http.MethodPost, "/v1/reports", recipe, &saved))
		require.NoError(c.t, owner.Do(ctx, http.MethodPost, "/v1/schedules", protocol.NewSchedule{Report: saved.Summary.ID, Cron: "* * * * *", Webhooks: []string{"team"}}, nil))
	}
	return func() (delivered int) {
		for _, owner := range owners {
			var list protocol.Schedules
			require.Eventually(c.t, func() bool {
				list = protocol.Schedules{}
				return owner.Do(ctx, http.MethodGet, "/v1/schedules", nil, &list) == nil && len(list.Schedules[0].Runs) > 0 &&
					!slices.Contains([]protocol.RunOutcome{protocol.RunWaiting, protocol.RunRunning}, list.Schedules[0].Runs[0].Outcome)
			}, patience, often)
			require.NoError(c.t, owner.Do(ctx, http.MethodDelete, "/v1/schedules/"+list.Schedules[0].ID, nil, nil))
			for _, run := range list.Schedules[0].Runs {
				assert.Equal(c.t, protocol.RunDelivered, run.Outcome, run.Reason)
			}
		}
		c.mutex.Lock()
		defer c.mutex.Unlock()
		for id, times := range c.deliveries {
			assert.Equal(c.t, 1, times, id)
		}
		assert.GreaterOrEqual(c.t, len(c.deliveries), len(owners)*int(min(time.Since(began), *duration).Minutes()))
		return len(c.deliveries)
	}
}
