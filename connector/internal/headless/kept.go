package headless

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"reckon/connector/internal/access"
	"reckon/protocol"
)

const (
	// KeepTime is how long a sandbox is kept after its last use.
	KeepTime = 15 * time.Minute
	// MaxKept is the most that are kept between calls.
	MaxKept = 16
)

var errNotKept = protocol.Problemf(protocol.ProblemNotFound, "That chart has left memory. Draw it again.")

// keptKey has the pairing, so that no other inherits its rows or its token.
type keptKey struct{ user, pairing, investigation string }

// kept is a sandbox that lasts from one call to the next.
type kept struct {
	// turn is held by the call that is using job.
	turn *semaphore.Weighted
	job  *job

	// The pool's lock guards these.
	calls  int
	used   time.Time
	expiry *time.Timer
}

// Carry runs an investigation's pending steps to the end of the turn, in a sandbox that is kept for it.
// ask appends the steps, and is called once the sandbox is ready. Calls for one investigation wait for each other.
// If the sandbox has gone, the call gets an empty one, and the transcript gets a notice.
func (p *Pool) Carry(ctx context.Context, who access.Identity, investigation string, ask func(context.Context) error) error {
	return p.withKept(ctx, who, investigation, func(k *kept) error {
		done, err := p.awaitTurn(ctx)
		if err != nil {
			return err
		}
		defer done()
		if k.job == nil {
			if k.job, err = reopening(func() (*job, error) { return p.openJob(ctx, who, investigation) }); err != nil {
				return err
			}
		}
		if err := ask(ctx); err != nil {
			return err
		}
		if err = k.job.call(ctx, nil, "carry"); err != nil {
			k.job.stop(ctx, err)
		}
		return err
	})
}

// Chart returns a chart step's picture from the kept sandbox, as a PNG. It is data, and has passed no gate.
func (p *Pool) Chart(ctx context.Context, who access.Identity, investigation, step string) (png []byte, err error) {
	err = p.withKept(ctx, who, investigation, func(k *kept) error {
		if k.job != nil {
			if err := k.job.call(ctx, &png, "chart", step); err != nil {
				return err
			}
		}
		if len(png) == 0 {
			return errNotKept
		}
		return nil
	})
	return png, err
}

// Judgement is what a report's document says of its run.
type Judgement struct {
	Faults []Fault `json:"faults"`
	// Lineage has, for each step, its own ID and those of the steps that it was computed from. It holds no data.
	Lineage map[string][]string `json:"lineage"`
}

// Judge gives the verdict on a report whose steps have run in the kept sandbox.
func (p *Pool) Judge(ctx context.Context, who access.Identity, run protocol.ReportRun) (judged Judgement, err error) {
	err = p.withKept(ctx, who, run.Investigation.ID, func(k *kept) error {
		if k.job == nil {
			return errLost
		}
		return k.job.call(ctx, &judged, "judge", run)
	})
	return judged, err
}

// Drop ends an investigation's kept sandbox, once any call that is using it has ended.
func (p *Pool) Drop(investigation string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key := range p.kept {
		if key.investigation == investigation {
			p.forget(key)
		}
	}
}

func (p *Pool) openJob(ctx context.Context, who access.Identity, investigation string) (*job, error) {
	j, err := p.newJob(ctx, who)
	if err != nil {
		return nil, err
	}
	if err := j.open(ctx, investigation); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

// withKept gives use sole charge of an investigation's place, whose job is alive or nil.
func (p *Pool) withKept(ctx context.Context, who access.Identity, investigation string, use func(*kept) error) error {
	key := keptKey{who.User, who.Browser, investigation}
	k := p.enter(key)
	defer p.leave(key, k)
	if k.turn.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	defer k.turn.Release(1)
	if k.job != nil && !k.job.chromium.answers(ctx) {
		k.job.close()
		k.job = nil
	}
	return use(k)
}

func (p *Pool) enter(key keptKey) *kept {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.kept[key] == nil {
		p.kept[key] = &kept{turn: semaphore.NewWeighted(1)}
	}
	p.kept[key].calls++
	return p.kept[key]
}

func (p *Pool) leave(key keptKey, k *kept) {
	p.mu.Lock()
	defer p.mu.Unlock()
	k.used = time.Now()
	switch k.calls--; {
	case k.calls > 0:
	case p.kept[key] != k:
		k.end()
	case k.job == nil:
		p.forget(key)
	default:
		p.expireLater(key, k)
		p.makeRoom()
	}
}

func (p *Pool) expireLater(key keptKey, k *kept) {
	if k.expiry != nil {
		k.expiry.Stop()
	}
	k.expiry = time.AfterFunc(p.keepTime, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.kept[key] == k && k.calls == 0 && time.Since(k.used) >= p.keepTime {
			p.forget(key)
		}
	})
}

// makeRoom takes the stalest sandbox of whoever has most, so that one busy user cannot clear everyone's.
func (p *Pool) makeRoom() {
	var resting []keptKey
	counts := map[string]int{}
	for key, k := range p.kept {
		if k.calls == 0 {
			resting = append(resting, key)
			counts[key.user]++
		}
	}
	if len(resting) > MaxKept {
		p.forget(slices.MinFunc(resting, func(a, b keptKey) int {
			return cmp.Or(counts[b.user]-counts[a.user], p.kept[a].used.Compare(p.kept[b].used))
		}))
	}
}

// forget leaves a sandbox that is in use for its last call to end.
func (p *Pool) forget(key keptKey) {
	if k := p.kept[key]; k.calls == 0 {
		k.end()
	}
	delete(p.kept, key)
}

func (k *kept) end() {
	if k.expiry != nil {
		k.expiry.Stop()
	}
	if k.job != nil {
		go k.job.close()
	}
}
