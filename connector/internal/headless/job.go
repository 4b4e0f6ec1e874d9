package headless

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"reckon/connector/internal/access"
	"reckon/protocol"
)

// stopTime bounds each part of tidying up after work that was cut short.
const stopTime = 5 * time.Second

var errUnopened = protocol.Problemf(protocol.ProblemInternal,
	"The connector's browser could not start a sandbox, and nor could a new one. Check that its machine has memory to spare, and try again.")

// connection is the extension's Connection.
type connection struct {
	Address string `json:"address"`
	Token   string `json:"token"`
}

// job is one investigation's sandbox in the browser, and a token that lasts as long.
// Its other half is Job in extension/src/headless/job.ts.
type job struct {
	pool       *Pool
	chromium   *chromium
	who        access.Identity
	id         string
	connection connection
	// investigation is set by open.
	investigation string
	close         func()
}

func (p *Pool) newJob(ctx context.Context, who access.Identity) (*job, error) {
	c, err := p.hold(ctx)
	if err != nil {
		return nil, err
	}
	token, endToken := p.connector.Lend(ctx, who)
	j := &job{pool: p, chromium: c, who: who, id: rand.Text(), connection: connection{c.address, token}}
	j.close = sync.OnceFunc(func() {
		j.tidy("close")
		endToken()
		go c.collectGarbage()
		p.letGo(c)
	})
	return j, nil
}

// open gives the job an empty sandbox for an investigation. A browser that cannot is ended: one that has lost
// a helper, such as the zygote that its processes come from, still answers, and would fail every run.
func (j *job) open(ctx context.Context, investigation string) error {
	j.investigation = investigation
	var opened bool
	err := j.call(ctx, &opened, "open", j.connection, investigation)
	if errors.Is(err, errLost) || err == nil && !opened {
		j.chromium.end(errLost)
		return errUnopened
	}
	return err
}

// reopening tries once more, in a new browser, if the first could not open a job. No step has run by then.
func reopening[T any](try func() (T, error)) (T, error) {
	made, err := try()
	if errors.Is(err, errUnopened) {
		return try()
	}
	return made, err
}

// call runs a method of the page's Job. result may be nil.
func (j *job) call(ctx context.Context, result any, method string, args ...any) error {
	var answer struct {
		Value   json.RawMessage
		Problem *protocol.Problem
	}
	err := j.chromium.do(ctx, func(ctx context.Context) error {
		var text string
		if err := j.chromium.host.Evaluate(ctx, &text, "reckon", append([]any{j.id, method}, args...)...); err != nil {
			return err
		}
		return json.Unmarshal([]byte(text), &answer)
	})
	switch {
	case err != nil:
		return err
	case answer.Problem != nil:
		return answer.Problem
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer.Value, result)
}

// tidy calls a method whose failure leaves nothing more to do.
func (j *job) tidy(method string) {
	ctx, cancel := context.WithTimeout(context.Background(), stopTime)
	defer cancel()
	_ = j.call(ctx, nil, method)
}

// stop ends a turn that broke off, so that each step has its end in the audit log. The browser may be gone.
func (j *job) stop(ctx context.Context, cause error) {
	if problem, ok := errors.AsType[*protocol.Problem](cause); ok && problem.Code == protocol.ProblemBusy {
		return // the turn is another window's
	}
	j.tidy("stop")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	if err := j.pool.connector.Stop(ctx, j.who, j.investigation); err != nil {
		j.pool.log.Warn("cannot end a headless turn", "investigation", j.investigation, "error", err)
	}
}
