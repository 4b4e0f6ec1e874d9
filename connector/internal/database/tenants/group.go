// Package tenants runs one query on many tenants, and makes one result of theirs.
package tenants

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
	"reckon/protocol"
)

// hopeless is how many tenants may refuse a query, with none taking it, before the others are spared it.
const hopeless = 20

// Group is several tenants as one database. Their rows are held until all have answered, so a result is whole or
// nothing, and its order does not depend on who answered first.
type Group struct {
	// Database is any one of them, whose language and tables stand for all.
	database.Database
	Keys []string
	// Width is how many are asked at once. Each still waits its turn on its own database.
	Width int
	Open  func(ctx context.Context, key string) (database.Database, dsn.Target, error)
	// Audit is called before each tenant is asked. Its error ends the whole query.
	Audit func(ctx context.Context, key string, query database.Query) error
}

// part is what came of asking one tenant.
type part struct {
	key    string
	target dsn.Target
	result *database.Result
	values.Table
	err error
	// spend counts bytes against the limit of the whole.
	spend func(bytes, rows int) error
}

func (p *part) Line(line []byte, rows int) error {
	return cmp.Or(p.spend(len(line), rows), p.Table.Line(line, rows))
}

// Query gives the tenants' rows under a first column of their keys. MaxBytes bounds them together, and Timeout each.
func (g *Group) Query(ctx context.Context, query database.Query, sink database.Sink) (*database.Result, error) {
	query.MaxBytes = cmp.Or(query.MaxBytes, protocol.MaxDatasetBytes)
	// SQL that has no tokens is refused by each tenant's guard.
	tokens, _ := g.Tokens(query.SQL)
	parts, err := g.askAll(ctx, query, tokens)
	if err != nil {
		return nil, err
	}
	columns := agreeOnColumns(parts)
	if err := failureOf(parts, len(g.Keys)); err != nil {
		return nil, err
	}
	return merge(parts, columns, query, tokens, sink)
}

// askAll returns the parts of those that were asked, in the order of their keys.
func (g *Group) askAll(ctx context.Context, query database.Query, tokens []guard.Token) ([]*part, error) {
	caller := database.CallerOf(ctx)
	ctx, cancel := context.WithCancelCause(database.For(ctx, database.Caller{User: caller.User, Passing: true}))
	defer cancel(nil)

	var mu sync.Mutex
	var spentBytes, spentRows int64
	spend := func(bytes, rows int) error {
		mu.Lock()
		defer mu.Unlock()
		if spentBytes, spentRows = spentBytes+int64(bytes), spentRows+int64(rows); spentBytes > query.MaxBytes {
			cancel(values.ResultTooLarge(query.MaxBytes, spentRows))
		}
		return context.Cause(ctx)
	}

	// Neighbours in the list often share a server, or an old schema. Mixed, they share the load, and the first few speak for all.
	var parts []*part
	order := rand.Perm(len(g.Keys))
	ended, done, took, refused := make(chan *part), 0, 0, 0
	for {
		if caller.Progress != nil {
			caller.Progress(done, len(g.Keys))
		}
		for len(parts) < min(len(g.Keys), done+g.Width) && ctx.Err() == nil && (took > 0 || refused < hopeless) {
			p := &part{key: g.Keys[order[len(parts)]], spend: spend}
			parts = append(parts, p)
			go func() {
				if err := g.Audit(ctx, p.key, query); err != nil {
					cancel(err)
				} else {
					p.err = g.ask(ctx, p, query, tokens)
				}
				ended <- p
			}()
		}
		if done == len(parts) {
			slices.SortFunc(parts, func(a, b *part) int { return cmp.Compare(a.key, b.key) })
			return parts, context.Cause(ctx)
		}
		if p := <-ended; p.err == nil {
			took++
		} else if isOfTheQuery(p.err) {
			refused++
		}
		done++
	}
}

func (g *Group) ask(ctx context.Context, p *part, query database.Query, tokens []guard.Token) error {
	db, target, err := g.Open(ctx, p.key)
	if err != nil {
		return &database.Error{Fault: database.FaultConnect, Message: err.Error()}
	}
	// Private columns are traced through one reading of the SQL, so every engine must share it.
	own, _ := db.Tokens(query.SQL)
	if !slices.EqualFunc(own, tokens, func(a, b guard.Token) bool { return a.Text == b.Text && a.IsName() == b.IsName() }) {
		return differs("It is a %s database, which reads this SQL in another way.", engines.Named(db.Engine()).Product)
	}
	// It is the whole that is too large, and spend says so.
	query.MaxBytes += 2 * values.MaxRowBytes
	p.target = target
	p.result, err = db.Query(ctx, query, p)
	return err
}
