package engine

import (
	"context"
	"errors"
	"net"
	"time"

	"reckon/connector/internal/database"
)

// A server takes a moment to notice that a connection has closed.
const (
	roomTries = 5
	roomPause = 50 * time.Millisecond
)

// connect returns a session whose transaction has begun: a spare if there is a sound one, and otherwise a new one.
func (db *opened) connect(ctx context.Context, to login) (Backend, error) {
	patience := shorter(connectTimeout, to.target.ConnectTimeout)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// Half the time is kept for the new one.
	sooner, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	if session := db.Spares.begin(sooner, to); session != nil {
		return session, nil
	}
	session, err := db.connectAfresh(ctx, to)
	// The spares of other tenants may be what has filled the server.
	if isFull(err) && db.Spares.clear() {
		for try := 0; isFull(err) && try < roomTries; try++ {
			time.Sleep(roomPause << try)
			session, err = db.connectAfresh(ctx, to)
		}
	}
	if deadline, _ := ctx.Deadline(); err != nil && !time.Now().Before(deadline) {
		<-ctx.Done() // a socket can reach the deadline just before the context does
		return nil, noAnswer(patience)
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

func isFull(err error) bool {
	failure, ok := errors.AsType[*database.Error](err)
	return ok && failure.Fault == database.FaultBusy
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
