package trino

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"

	client "github.com/trinodb/trino-go-client/trino"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/values"
)

var (
	errNotTrino  = engine.OptionUnmet("What answered is not a Trino coordinator. Check that the port belongs to this kind of database.")
	errMalformed = engine.OptionUnmet("Trino's answer was cut short or cannot be read. Try again, and check any proxy on the way.")
)

// stopped carries an error through the client, which must not look inside: it retries what seems to be the network's.
type stopped struct{ cause error }

func (s stopped) Error() string { return s.cause.Error() }

func speaksNoTLS(err error) bool {
	_, is := errors.AsType[tls.RecordHeaderError](err)
	return is
}

func connectFault(err error) error {
	if speaksNoTLS(err) {
		return engine.TLSUnavailable()
	}
	return engine.Unreachable(err)
}

func statusFault(status int, body string) error {
	switch code := fmt.Sprint("HTTP ", status); {
	case status == http.StatusForbidden && strings.Contains(body, "over HTTP"):
		return engine.TLSRequired(code)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return engine.LoginFailed(code)
	case status == http.StatusTooManyRequests:
		return engine.ServerFull(code)
	case status >= http.StatusInternalServerError:
		return engine.TurnedAway(code)
	}
	return errNotTrino
}

// fault explains a statement's failure.
func fault(err error) error {
	if own, is := errors.AsType[stopped](err); is {
		return own.cause
	}
	if own, is := errors.AsType[*database.Error](err); is {
		return own
	}
	if failure, is := errors.AsType[*client.ErrTrino](err); is {
		return serverFault(failure)
	}
	switch failure, is := errors.AsType[*client.ErrQueryFailed](err); {
	case !is:
		return engine.DriverFailed(err)
	case failure.StatusCode == http.StatusNotFound, failure.StatusCode == http.StatusGone: // The coordinator has forgotten the query.
		return engine.ConnectionLost()
	case failure.StatusCode == http.StatusBadRequest:
		return engine.SetupFailed("HTTP 400", fmt.Sprint(failure.Reason))
	default:
		return statusFault(failure.StatusCode, fmt.Sprint(failure.Reason))
	}
}

func serverFault(failure *client.ErrTrino) error {
	switch code := failure.ErrorName; code {
	case "EXCEEDED_TIME_LIMIT", "EXCEEDED_CPU_LIMIT":
		return engine.ServerTimedOut(code)
	case "PAGE_TOO_LARGE":
		return values.RowTooLarge()
	case "QUERY_QUEUE_FULL":
		return engine.ServerFull(code)
	case "SERVER_STARTING_UP", "SERVER_SHUTTING_DOWN", "NO_NODES_AVAILABLE":
		return engine.TurnedAway(code)
	}
	return engine.QueryFailed(failure.ErrorName, failure.Message)
}

// rejected says that Trino itself failed a statement, so that another may still succeed.
func rejected(err error) (code string, is bool) {
	failure, is := errors.AsType[*database.Error](err)
	if !is || failure.Fault != database.FaultQuery {
		return "", false
	}
	return failure.Code, true
}
