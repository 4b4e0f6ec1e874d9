package health

import (
	"context"
	"slices"
	"sync"
	"time"

	"reckon/connector/internal/config"
	"reckon/connector/internal/control"
	"reckon/protocol"
)

const reload = "Run `reckon reload`."

// insider is the running service, asked about itself. Its passwords, variables and account may all differ from this command's.
type insider struct {
	client *control.Client
	// silence is why it could not be asked.
	silence error
	// changed are the files that it has not read as they are now.
	changed []string
}

func findInsider(ctx context.Context, cfg *config.Config) (in insider) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var theirs map[string]string
	if in.client, in.silence = control.Find(cfg); in.silence == nil {
		theirs, in.silence = in.client.Files(ctx)
	}
	in.changed = cfg.ChangedSince(theirs)
	return in
}

// fromOutside is the command's report. The service tests its own connections. The files' are tested
// when there is no service to ask, or when they say something else.
func fromOutside(ctx context.Context, cfg *config.Config) []protocol.Check {
	ctx, cancel := context.WithTimeout(ctx, runTime+time.Second/2)
	defer cancel()
	in := findInsider(ctx, cfg)
	p := &plan{}
	trust := addTrust(p, cfg)
	addConfig(p, cfg)
	addService(p, cfg, trust, in)
	if in.silence != nil {
		addChromium(p, cfg)
		addConnections(p, cfg, nil, trust)
		return p.run(ctx)
	}
	var running, written []protocol.Check
	var all sync.WaitGroup
	all.Go(func() { running = in.connections(ctx) })
	if len(in.changed) > 0 {
		all.Go(func() { written = OwnConnections(ctx, cfg, nil) })
	}
	checks := p.run(ctx)
	all.Wait()
	return append(checks, reconcile(running, written)...)
}

func (in insider) connections(ctx context.Context) []protocol.Check {
	checks, err := in.client.Connections(ctx)
	if err != nil {
		return []protocol.Check{{Code: "service.connections", Status: protocol.CheckFailed, Detail: "the service did not report on them: " + err.Error(), Remedy: restart}}
	}
	return checks
}

// reconcile says of each fault whether a reload would mend it, and adds those that a reload would bring.
func reconcile(running, written []protocol.Check) []protocol.Check {
	for _, next := range written {
		at := slices.IndexFunc(running, func(c protocol.Check) bool { return c.Code == next.Code && c.Target == next.Target })
		failsNow := at >= 0 && running[at].Status == protocol.CheckFailed
		switch {
		case failsNow && next.Status == protocol.CheckOK:
			running[at].Remedy = "The files have a setting that works, and the service has not read it. " + reload
		case !failsNow && next.Status == protocol.CheckFailed:
			next.Detail = "with the changed files, " + next.Detail
			running = append(running, next)
		}
	}
	return running
}
