package engine

import (
	"context"
	"errors"
	"net"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
)

// Dial opens a socket to a target's server, through its bastion if it has one.
func Dial(ctx context.Context, target dsn.Target, network, address string) (net.Conn, error) {
	if target.Bastion != nil {
		return target.Bastion.Dial(ctx, network, address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// DialAgain reaches the very server that a socket is connected to, since its host name may stand for several.
// A bastion does not say which it chose, and is given the name again.
func DialAgain(ctx context.Context, target dsn.Target, socket net.Conn) (net.Conn, error) {
	return Dial(ctx, target, socket.RemoteAddr().Network(), socket.RemoteAddr().String())
}

// WithPassword calls logIn with the target's current password. If a command gave it and it is refused, as
// when a token has expired, logIn gets one more try with a new one. The command has a time limit of its own.
func WithPassword[T any](ctx context.Context, target dsn.Target, logIn func(dsn.Target) (T, error)) (session T, err error) {
	if target.PasswordCommand == nil {
		return logIn(target)
	}
	if target.Password, err = target.PasswordCommand.Get(ctx, ""); err != nil {
		return session, err
	}
	if session, err = logIn(target); !hasFault(err, database.FaultLogin) {
		return session, err
	}
	renewed, failure := target.PasswordCommand.Get(ctx, target.Password)
	if failure != nil {
		return session, failure
	} else if renewed == target.Password {
		return session, err
	}
	target.Password = renewed
	return logIn(target)
}

func hasFault(err error, kind database.Fault) bool {
	failure, ok := errors.AsType[*database.Error](err)
	return ok && failure.Fault == kind
}
