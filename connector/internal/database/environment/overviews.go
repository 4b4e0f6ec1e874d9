package environment

import (
	"cmp"
	"context"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
)

const (
	// overviewWait is the longest that a question waits for a reading, which then goes on for the next one.
	overviewWait = 2 * time.Second
	// A schema of more than largeSchema tables is costly even to list. It is listed once in largeSchemaLife, with nobody waiting.
	largeSchema     = 1000
	largeSchemaLife = time.Minute
	// openValuesLife keeps open columns, which may each take a scan of their table, from being read for every question.
	openValuesLife = 10 * time.Minute
	maxOverviews   = 200
)

// overviews are kept by target, so a tenant that moves gets none of its old database's.
type overviews struct {
	kept   *lru.Cache[overviewKey, *overview]
	tables *lru.Cache[tableKey, describedTable]
	// wait is a field so that tests pass on a slow machine.
	wait         time.Duration
	queryTimeout time.Duration
}

type overviewKey struct {
	environment string
	target      dsn.Target
}

// overview is one database's, with at most one reading of each part under way.
type overview struct {
	schema  reading[*database.Schema]
	open    reading[[]database.OpenColumn]
	outline reading[outlined]
}

func newOverviews(queryTimeout time.Duration) *overviews {
	kept, _ := lru.New[overviewKey, *overview](maxOverviews) // It fails only for a size below 1.
	tables, _ := lru.New[tableKey, describedTable](maxTables)
	return &overviews{kept, tables, overviewWait, queryTimeout}
}

func (all *overviews) of(key overviewKey) *overview {
	if kept, found := all.kept.Get(key); found {
		return kept
	}
	fresh := &overview{}
	raced, _, _ := all.kept.PeekOrAdd(key, fresh)
	return cmp.Or(raced, fresh)
}

// Overview is as much as is known of a database within a short wait. It is empty if that is nothing.
func (r *Registry) Overview(ctx context.Context, name, key string) database.Overview {
	target, err := r.Target(ctx, name, key)
	if err != nil {
		return database.Overview{}
	}
	db := r.routed(name, key, target)
	o := r.overviews.of(overviewKey{name, target})
	background := shared(ctx)
	ctx, cancel := context.WithTimeout(ctx, r.overviews.wait)
	defer cancel()

	known, age := o.schema.latest()
	if isLarge := known != nil && known.Count > largeSchema; !isLarge || age > largeSchemaLife {
		read := o.schema.start(func() *database.Schema {
			// The agent can still look tables up, and is then told what is wrong.
			schema, _ := db.Schema(background, known)
			return schema
		})
		if !isLarge {
			await(ctx, read)
		}
	}
	schema, _ := o.schema.latest()
	if schema == nil {
		return database.Overview{}
	}

	open, age := o.open.latest()
	if names := r.environments[name].OpenColumns; len(names) > 0 && (age > openValuesLife || known == nil || known.Version != schema.Version) {
		await(ctx, o.open.start(func() []database.OpenColumn { return readOpenColumns(background, db, names, r.overviews.queryTimeout) }))
		open, _ = o.open.latest()
	}
	return database.Overview{Schema: schema, Open: open}
}

func await(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// reading is a value that is read afresh in the background.
type reading[T any] struct {
	mu      sync.Mutex
	value   T
	at      time.Time
	running chan struct{}
}

// latest is very old if nothing has been read.
func (r *reading[T]) latest() (value T, age time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.value, time.Since(r.at)
}

// start joins the reading that is under way, if there is one. The channel closes when it ends.
func (r *reading[T]) start(read func() T) <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running == nil {
		r.running = make(chan struct{})
		go func() {
			value := read()
			r.mu.Lock()
			defer r.mu.Unlock()
			close(r.running)
			r.value, r.at, r.running = value, time.Now(), nil
		}()
	}
	return r.running
}
