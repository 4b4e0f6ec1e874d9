package investigation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/slots"
	"reckon/connector/internal/database/tenants"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Up to maxStandIns tenants are tried, for standInWait each, to find one that is up.
const (
	maxStandIns = 5
	standInWait = 2 * time.Second
)

// Tenants lists the keys that who may choose in a catalog.
func (s *Service) Tenants(ctx context.Context, who access.Identity, name string) (protocol.TenantKeys, error) {
	environment, _, err := s.Choose(who, name, protocol.EveryTenant)
	if err != nil {
		return protocol.TenantKeys{}, err
	}
	keys, err := s.listTenants(ctx, who, environment.Name, who.KeysIn(environment))
	return protocol.TenantKeys{Keys: keys}, err
}

// listTenants has today's keys that match some patterns, and that who may use.
func (s *Service) listTenants(ctx context.Context, who access.Identity, name string, patterns []string) ([]string, error) {
	keys, err := s.Databases.Keys(ctx, name)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(protocol.Problemf(protocol.ProblemDatabase, "%v", err)))
	}
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return !access.Matches(patterns, key) || !who.MayUseKey(s.Config.Environments[name], key)
	})
	switch {
	case len(keys) == 0:
		return nil, protocol.Problemf(protocol.ProblemInvalid, "%s lists no tenant that you may use. Ask whoever runs the connector.", name)
	case len(keys) > protocol.MaxTenants:
		return nil, protocol.Problemf(protocol.ProblemTooLarge,
			"A query can run on %s tenants, and %s has %s that you may use. Ask for a pairing with fewer.",
			humanize.Comma(protocol.MaxTenants), name, humanize.Comma(int64(len(keys))))
	}
	return keys, nil
}

// chooseTenants fixes what * stands for in a new investigation: all that who may use, unless other patterns are asked for.
func (s *Service) chooseTenants(ctx context.Context, who access.Identity, name string, asked protocol.Tenants) (*protocol.Tenants, error) {
	environment := s.Config.Environments[name]
	if len(asked.Patterns) == 0 {
		asked.Patterns = who.KeysIn(environment)
	} else if !who.MayUseKeys(environment, asked.Patterns) {
		return nil, protocol.Problemf(protocol.ProblemForbidden,
			"This is for tenants of %s that your access does not allow. Ask whoever runs the connector.", name)
	}
	keys, err := s.listTenants(ctx, who, name, asked.Patterns)
	if err != nil {
		return nil, err
	}
	return without(protocol.Tenants{Patterns: asked.Patterns, Keys: keys}, asked.LeftOut)
}

// LeaveOut names all the tenants that an investigation's later steps go without.
func (s *Service) LeaveOut(ctx context.Context, who access.Identity, id string, left protocol.TenantKeys) (protocol.Investigation, error) {
	changed, err := s.Change(ctx, who, id, func(c *store.Change) (err error) {
		if c.Status == protocol.StatusWorking && !abandoned(c.Investigation) {
			return errBusy
		}
		sources := c.Sources()
		for i, source := range sources {
			if source.Tenants == nil {
				continue
			}
			if sources[i].Tenants, err = without(*source.Tenants, left.Keys); err != nil {
				return err
			}
		}
		c.SetSources(sources)
		return nil
	})
	return changed.Investigation.Investigation, err
}

var errNoTenantLeft = protocol.Problemf(protocol.ProblemInvalid, "That leaves no tenant to ask. Leave fewer out.")

func without(all protocol.Tenants, keys []string) (*protocol.Tenants, error) {
	var kept []string
	if all.LeftOut, kept = partition(all.All(), keys); kept == nil {
		return nil, errNoTenantLeft
	}
	return &all, nil
}

// partition parts keys into those that are among some others, and the rest.
func partition(keys, others []string) (among, rest []string) {
	others = slices.Sorted(slices.Values(others))
	for _, key := range keys {
		if _, found := slices.BinarySearch(others, key); found {
			among = append(among, key)
		} else {
			rest = append(rest, key)
		}
	}
	return among, rest
}

// standIn is a source with one key. For every tenant, that is the one whose tables are taken to be those of all.
// The longest key is tried first: the gate hides it in the schema, where it is the least likely to be a word too.
func (s *Service) standIn(ctx context.Context, source protocol.Source) protocol.Source {
	if source.Tenants == nil {
		return source
	}
	_, keys := partition(source.Tenants.All(), source.Tenants.LeftOut)
	slices.SortStableFunc(keys, func(a, b string) int { return len(b) - len(a) })
	// Neighbours may share a server that is down, so those that are tried are spread out.
	for at := 0; at < len(keys); at += (len(keys) + maxStandIns - 1) / maxStandIns {
		db, err := s.Databases.Database(ctx, source.Environment, keys[at])
		if err != nil {
			continue
		}
		source.Key = keys[at]
		limited, cancel := context.WithTimeout(ctx, standInWait)
		_, err = db.Query(limited, database.Query{SQL: "SELECT 1"}, nil)
		if cancel(); err == nil {
			break
		}
	}
	return source
}

var errNoStandIn = &database.Error{
	Fault:   database.FaultConnect,
	Message: "The resolver finds none of the tenants that were tried. Whoever runs the connector can check it with `reckon resolve`.",
}

// open is the database of a source that standIn has given.
func (s *Service) open(ctx context.Context, source protocol.Source) (database.Database, error) {
	db, err := s.Databases.Database(ctx, source.Environment, source.Key)
	// The resolver's own error would name the key.
	if err != nil && source.Tenants != nil {
		return nil, cmp.Or(ctx.Err(), error(errNoStandIn))
	}
	return db, err
}

// Open is the database of a source that who has just chosen. On every tenant, each query is audited as the record, under each key.
func (s *Service) Open(ctx context.Context, source protocol.Source, record store.AuditRecord) (database.Database, error) {
	db, err := s.open(ctx, s.standIn(ctx, source))
	if err != nil || source.Tenants == nil {
		return db, err
	}
	_, keys := partition(source.Tenants.Keys, source.Tenants.LeftOut)
	return s.group(db, keys, record), nil
}

func (s *Service) group(standIn database.Database, keys []string, record store.AuditRecord) *tenants.Group {
	return &tenants.Group{
		Database: standIn, Keys: keys, Width: slots.Share(s.Config.Limits.Queries),
		Open: func(ctx context.Context, key string) (database.Database, dsn.Target, error) {
			return s.Databases.Tenant(ctx, record.Environment, key)
		},
		Audit: func(ctx context.Context, key string, query database.Query) error {
			own := record
			own.Key, own.SQL, own.Params = key, query.SQL, map[string]string{}
			for name, value := range query.Params {
				own.Params[name] = fmt.Sprint(value)
			}
			return s.Store.Audit(ctx, own)
		},
	}
}

// openSource gives a step its database. This is the one place where a step comes to run on every tenant.
func (r *stepRun) openSource(ctx context.Context) (err error) {
	var keys []string
	if r.source.Tenants != nil && r.step.Tool.Queries() {
		if keys, err = r.takeUpTenants(ctx); err != nil {
			return err
		}
	}
	r.source = r.standIn(ctx, r.source)
	if r.db, err = r.open(ctx, r.source); err != nil || r.source.Tenants == nil {
		return err
	}
	record := store.AuditRecord{
		Event: store.AuditStepTenant, User: r.who.User, Investigation: r.id, Environment: r.source.Environment, Key: r.source.Key,
		Step: r.step.ID, Tool: r.step.Tool,
	}
	if keys != nil {
		r.db = r.group(r.db, keys, record)
	} else if r.step.Tool == protocol.ToolFindTables || r.step.Tool == protocol.ToolDescribeTable {
		return r.Store.Audit(ctx, record)
	}
	return nil
}

// takeUpTenants returns today's keys. A new one is stored before it is read, and from then on readers of the investigation need it too.
func (r *stepRun) takeUpTenants(ctx context.Context) (keys []string, _ error) {
	known := *r.source.Tenants
	listed, err := r.listTenants(ctx, r.who, r.source.Environment, known.Patterns)
	if err != nil {
		return nil, &database.Error{Fault: database.FaultConnect, Message: err.Error()}
	}
	if _, fresh := partition(listed, known.All()); fresh != nil {
		known.Added = slices.Concat(known.Added, fresh)
		r.source.Tenants, r.gate.Private.Tenants = &known, slices.Concat(r.gate.Private.Tenants, fresh)
		if _, err := r.underLease(ctx, func(c *store.Change) error {
			sources := c.Sources()
			sources[slices.Index(sources.Names(), r.source.Environment)].Tenants = &known
			c.SetSources(sources)
			return nil
		}); err != nil {
			return nil, err
		}
	}
	ran := &protocol.StepTenants{}
	if ran.LeftOut, keys = partition(listed, known.LeftOut); keys == nil {
		return nil, &database.Error{Fault: database.FaultRefused, Message: "Every tenant that is still listed has been left out."}
	}
	_, ran.Added = partition(keys, known.Keys)
	_, ran.Gone = partition(known.Keys, listed)
	ran.Count, r.tenants = len(keys), ran
	return keys, nil
}
