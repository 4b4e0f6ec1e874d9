package health

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

const (
	// runTime leaves a second of the promised ten for starting and printing.
	runTime   = 9 * time.Second
	trialTime = 3 * time.Minute
	// checkTime is short enough that what follows a slow check still gets its turn.
	checkTime = 4 * time.Second
)

// check is a probe that runs once those it needs have passed, and may read what they left behind.
type check struct {
	code, target string
	needs        []*check
	probe        func(context.Context) finding
	// ifSlow is the remedy when the probe runs out of time.
	ifSlow string
	// slowIsWarning is for a probe whose slowness shows no fault.
	slowIsWarning bool
	// limit replaces checkTime.
	limit time.Duration

	done  chan struct{}
	found finding
	took  time.Duration
	// cause is the failed check that kept this one from passing, which may be itself.
	cause *check
}

// plan is a report's checks, in the order that they are shown.
type plan struct {
	checks   []*check
	discreet bool
	// trial is for a configuration that is yet to be saved, whose author will wait for a model to load.
	trial bool
	// quick leaves out the long message that measures a model's context.
	quick bool
	// records is the running service's store, if its definitions are to be checked.
	records *store.Store
}

func (p *plan) add(c check) *check {
	c.done = make(chan struct{})
	p.checks = append(p.checks, &c)
	return &c
}

func (p *plan) runTime() time.Duration {
	if p.trial {
		return trialTime
	}
	return runTime
}

func (p *plan) run(ctx context.Context) []protocol.Check {
	ctx, cancel := context.WithTimeout(ctx, p.runTime())
	defer cancel()
	for _, c := range p.checks {
		go c.run(ctx)
	}
	var results []protocol.Check
	for _, c := range p.checks {
		if <-c.done; c.found == unneeded {
			continue
		}
		detail := c.found.detail
		if c.found.specifics != "" && !p.discreet {
			detail += ": " + c.found.specifics
		}
		results = append(results, protocol.Check{
			Code: c.code, Target: c.target, Status: c.found.status,
			Detail: detail, Remedy: c.found.remedy, DurationMS: c.took.Milliseconds(),
		})
	}
	return results
}

func (c *check) run(ctx context.Context) {
	defer close(c.done)
	for _, need := range c.needs {
		if <-need.done; need.cause != nil {
			c.cause = need.cause
			c.found = finding{status: protocol.CheckSkipped, detail: "needs " + c.cause.code}
			return
		}
	}
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.limit, checkTime))
	defer cancel()
	// A probe stuck in a system call, as on a dead network drive, is left behind.
	answer := make(chan finding, 1)
	go func() { answer <- c.probe(ctx) }()
	select {
	case c.found = <-answer:
	case <-ctx.Done():
	}
	c.took = time.Since(started)
	// A socket's deadline can fire a moment before the context's.
	if deadline, _ := ctx.Deadline(); ctx.Err() != nil || !time.Now().Before(deadline) {
		c.found = fail(fmt.Sprintf("no answer in %.0f s", c.took.Seconds()), cmp.Or(c.ifSlow, "Check the machine's load and disks, then try again."))
		if c.slowIsWarning {
			c.found.status = protocol.CheckWarning
		}
	}
	if c.found.status == protocol.CheckFailed {
		c.cause = c
	}
}
