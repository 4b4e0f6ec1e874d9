package health

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

// Breaks says how next would stop a database or model from answering that answers now, or returns nil.
// Only what has changed is tried, and what is already down holds up no change.
func Breaks(ctx context.Context, now, next *config.Config) error {
	changed := []string{}
	for name, env := range next.Environments {
		if old, existed := now.Environments[name]; existed && !reflect.DeepEqual(wayToDatabase(now, old), wayToDatabase(next, env)) {
			changed = append(changed, name)
		}
	}
	newModel := now.Agent != nil && next.Agent != nil && !reflect.DeepEqual(wayToModel(now), wayToModel(next))
	failures := func(cfg *config.Config) []protocol.Check {
		p := &plan{quick: true}
		addEnvironments(p, cfg, changed)
		if newModel {
			addModel(p, cfg, addTrust(p, cfg))
		}
		return slices.DeleteFunc(p.run(ctx), func(c protocol.Check) bool { return c.Status != protocol.CheckFailed })
	}
	brought := failures(next)
	if len(brought) == 0 {
		return nil
	}
	known := failures(now)
	for _, c := range brought {
		if !slices.ContainsFunc(known, func(old protocol.Check) bool { return old.Target == c.Target }) {
			return fmt.Errorf("%s works now, and would fail: %s. %s", strings.TrimSpace(c.Target+" "+c.Code), c.Detail, c.Remedy)
		}
	}
	return nil
}

func wayToDatabase(cfg *config.Config, env config.Environment) []any {
	return []any{env.Connection, env.SSLMode, cfg.Files[env.CAFile], env.SSH, env.PasswordCommand, env.Resolver, env.ResolveKey}
}

func wayToModel(cfg *config.Config) []any { return []any{cfg.Agent, cfg.Proxy, cfg.Files[cfg.CAFile]} }
