package database

import "context"

// Caller is whom a query runs for. Users share a database's slots fairly, and work with no caller counts as one more user.
type Caller struct {
	User string
	// Waiting, if set, is called with true when the query has to wait for a slot, and with false once it has one.
	Waiting func(bool)
	// Progress, if set, is told how many tenants a query of several has finished with.
	Progress func(done, of int)
	// Passing says that it visits many databases once, so that none is worth a spare connection.
	Passing bool
}

type callerKey struct{}

// For marks the queries that are made with the context as the caller's.
func For(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf is the zero Caller for a context that has none.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}
