package database

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Fault is the kind of an Error.
type Fault string

// Only a FaultQuery's message comes from the server while it runs the user's
// SQL, so only that can hold data. Reckon writes the others.
const (
	FaultRefused  Fault = "refused"
	FaultQuery    Fault = "query"
	FaultTimeout  Fault = "timeout"
	FaultTooLarge Fault = "too_large"
	FaultBusy     Fault = "busy"
	FaultNoTable  Fault = "no_table"
	FaultConnect  Fault = "connect"
	FaultTLS      Fault = "tls"
	FaultLogin    Fault = "login"
)

// Error says why a query or a connection failed. It never holds a password.
type Error struct {
	Fault Fault
	// Code is the engine's code, with its standard name where known: "42703 undefined_column".
	Code    string
	Message string
	// Advice is Reckon's own addition to a FaultQuery, so it holds no data.
	Advice string
	// Tenants is set if a query of several failed on some. The other fields tell of one of those, and do not name it.
	Tenants *FailedTenants
}

// FailedTenants are those on which a query failed, of the ones that were asked. Only the user may read Keys and Account.
type FailedTenants struct {
	Keys      []string
	Asked, Of int
	// Account gives each one's reason, a line at a time.
	Account string
}

// Extent counts them, in a sentence.
func (f *FailedTenants) Extent() string {
	switch len(f.Keys) {
	case f.Of:
		return "It failed on every tenant."
	case f.Asked:
		return fmt.Sprintf("It failed on each of %d tenants, so the others were not asked.", f.Asked)
	}
	return fmt.Sprintf("It failed on %d of %d tenants.", len(f.Keys), f.Of)
}

func (e *Error) Error() string {
	if e.Advice == "" {
		return e.Message
	}
	return strings.TrimSuffix(e.Message, ".") + ". " + e.Advice
}

// passingStates start the standard codes of a broken connection, a server that is shutting down, and a query that
// lost a conflict, as with a standby's recovery.
var passingStates = []string{"0800", "57P0", "40001", "40P01"}

// Passing says whether the same query may succeed later with nothing changed, as after a restart of the server.
func Passing(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	if ok && failure.Fault == FaultQuery {
		return slices.ContainsFunc(passingStates, func(state string) bool { return strings.HasPrefix(failure.Code, state) })
	}
	return ok && (failure.Fault == FaultConnect || failure.Fault == FaultBusy)
}
