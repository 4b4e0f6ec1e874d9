package engine

import (
	"context"
	"net"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
)

// A server takes a moment to notice that a connection has closed.
const (
	roomTries = 5
	roomPause = 50 * time.Millisecond
)

// connect returns a session whose transaction has begun: a spare if there is a sound one, and otherwise a new one.
func (db *opened) connect(ctx context.Context, to login) (Backend, error) {
	started, patience := time.Now(), shorter(connectTimeout, to.target.ConnectTimeout)
	// Half the time is kept for the new one.
	sooner, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	if session := db.Spares.begin(sooner, to); session != nil {
		return session, nil
	}
	left := patience - time.Since(started)
	return WithPassword(ctx, to.target, func(target dsn.Target) (Backend, error) {
		ctx, cancel := context.WithTimeout(ctx, left)
		defer cancel()
		session, err := db.connectWithRoom(ctx, login{target, to.limit})
		if deadline, _ := ctx.Deadline(); err != nil && !time.Now().Before(deadline) {
			<-ctx.Done() // a socket can reach the deadline just before the context does
			return nil, noAnswer(patience)
		}
		return session, err
	})
}

func (db *opened) connectWithRoom(ctx context.Context, to login) (Backend, error) {
	session, err := db.connectAfresh(ctx, to)
	// The spares of other tenants may be what has filled the server.
	if hasFault(err, database.FaultBusy) && db.Spares.clear() {
		for try := 0; hasFault(err, database.FaultBusy) && try < roomTries; try++ {
			time.Sleep(roomPause << try)
			session, err = db.connectAfresh(ctx, to)
		}
	}
	return session, err
}

func (db *opened) connectAfresh(ctx context.Context, to login) (Backend, error) {
	session, err := db.engine.Connect(ctx, to.target, to.limit)
	if err != nil {
		return nil, withTLSChoices(err, to.target)
	}
	if err := session.Begin(ctx); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

// Until does work on a socket, which it closes if the context ends first. Work that only just succeeded then fails too.
func Until(ctx context.Context, socket net.Conn, work func() error) error {
	disarm := context.AfterFunc(ctx, func() { socket.Close() })
	err := work()
	if !disarm() && err == nil {
		return ctx.Err()
	}
	return err
}
