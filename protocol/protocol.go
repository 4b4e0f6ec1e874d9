// Package protocol holds the wire types that the connector shares with the
// extension and the hosted agent. The extension's types are generated from it.
package protocol

// Version numbers the protocol. The extension ships inside the connector, and both sides must speak the same one.
//
//	1: pairing, turns, row streams and reports.
//	2: periods and conventions on steps, and steps that keep their IDs in reports.
const Version = 2

// VersionHeader carries Version on every request and response. A request
// without it is taken to speak the connector's version.
const VersionHeader = "Reckon-Protocol"

// ProblemCode names a failure for programs. Codes are stable; sentences are not.
type ProblemCode string

// The failures that a connector or a hosted agent reports.
const (
	ProblemInvalid         ProblemCode = "invalid"
	ProblemUnauthorized    ProblemCode = "unauthorized"
	ProblemForbidden       ProblemCode = "forbidden"
	ProblemReader          ProblemCode = "reader"
	ProblemNotFound        ProblemCode = "not_found"
	ProblemBusy            ProblemCode = "busy"
	ProblemConflict        ProblemCode = "conflict"
	ProblemTooLarge        ProblemCode = "too_large"
	ProblemRateLimited     ProblemCode = "rate_limited"
	ProblemVersionMismatch ProblemCode = "version_mismatch"
	ProblemInternal        ProblemCode = "internal"
	ProblemDatabase        ProblemCode = "database"
	ProblemStepLimit       ProblemCode = "step_limit"
	ProblemNoModel         ProblemCode = "no_model"
	ProblemModelKey        ProblemCode = "model_key"
	ProblemModelUnknown    ProblemCode = "model_unknown"
	ProblemModelRefused    ProblemCode = "model_refused"
	ProblemModelContext    ProblemCode = "model_context"
	ProblemModelDown       ProblemCode = "model_down"
)

// Problem is a failure that is safe to show: its message names the cause and
// the next step, and holds no secret. It is the body of every error response.
type Problem struct {
	Code    ProblemCode `json:"code"`
	Message string      `json:"message"`
}
