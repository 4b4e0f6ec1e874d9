package database

import "strings"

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
}

func (e *Error) Error() string {
	if e.Advice == "" {
		return e.Message
	}
	return strings.TrimSuffix(e.Message, ".") + ". " + e.Advice
}
