package postgres

import (
	"errors"
	"strings"

	"github.com/lib/pq"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
)

func connectFault(err error) error {
	refusal, ok := errors.AsType[*pq.Error](err)
	if !ok {
		return engine.Unreachable(err)
	}
	// PgBouncer gives every refusal one code, so its words have to be read.
	code, says := codeOf(refusal), func(words string) bool { return strings.Contains(refusal.Message, words) }
	switch {
	case says("no encryption"), says("SSL off"), says("SSL required"):
		return engine.TLSRequired(code)
	case refusal.Code.Class() == "28", says("authentication failed"), says("no such user"):
		return engine.LoginFailed(code)
	case refusal.Code == "3D000", refusal.Code == "42501", says("no such database"), says("does not exist"):
		return engine.NoSuchDatabase(code)
	case refusal.Code == "53300", says("no more connections"):
		return engine.ServerFull(code)
	}
	return engine.TurnedAway(code)
}

// fault explains an error after the login.
func (s *backend) fault(err error) error {
	failure, fromServer := errors.AsType[*pq.Error](err)
	refusal, _ := errors.AsType[*database.Error](s.wire.refusal)
	switch {
	case refusal != nil && s.wire.raw != nil && strings.Contains(refusal.Message, "not valid UTF-8"):
		return engine.QueryFailed(refusal.Code, refusal.Message+nameTheEncoding)
	case s.wire.refusal != nil:
		return s.wire.refusal
	case err == nil:
		return nil
	case !fromServer:
		return engine.DriverFailed(err)
	case failure.Code == "57014" && strings.Contains(failure.Message, "timeout"):
		return engine.ServerTimedOut(codeOf(failure))
	}
	message := failure.Message
	if failure.Position != "" {
		message += " (at character " + failure.Position + ")"
	}
	for _, more := range []string{failure.Detail, failure.Hint} {
		if more != "" {
			message += "\n" + more
		}
	}
	return engine.QueryFailed(codeOf(failure), message)
}

func codeOf(err *pq.Error) string { return strings.TrimSpace(string(err.Code) + " " + err.Code.Name()) }
