package gate

import (
	"errors"
	"fmt"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/tenants"
	"reckon/protocol"
)

const (
	maxErrorBytes = 1000
	unreachable   = "The connector could not reach the database. Whoever runs it can find the cause with `reckon health`."
)

// DatabaseError releases why a step on the database failed.
func (g Gate) DatabaseError(err error) Release {
	release := g.databaseFailure(err)
	release.Passing = database.Passing(err)
	return release
}

func (g Gate) databaseFailure(err error) Release {
	failure, ok := errors.AsType[*database.Error](err)
	if !ok {
		// A resolver's error may quote the catalog, which is not this tenant's to read.
		return g.failure(protocol.OutcomeFailed, unreachable, g.receipt())
	}
	extent := onTenants(failure.Tenants)
	failed := func(reason string) Release {
		return g.failure(protocol.OutcomeFailed, tenants.NamesOf(g.Private.Tenants...).Hide(reason)+extent, g.receipt())
	}
	switch failure.Fault {
	case database.FaultRefused, database.FaultTimeout, database.FaultTooLarge, database.FaultBusy, database.FaultNoTable:
		return failed(shorten(failure.Message, 2*maxErrorBytes))
	case database.FaultConnect, database.FaultTLS, database.FaultLogin:
		// These name hosts and accounts.
		return failed(unreachable)
	}
	switch cause := strings.TrimSpace(fmt.Sprintf("The database gave error %s. %s", failure.Code, failure.Advice)) + extent; {
	case g.sealed():
		return g.withheldFailure(cause, whySealed)
	case g.SQL.Touches:
		return g.withheldFailure(cause, "The query names a private column")
	}
	reason := shorten(failure.Message, maxErrorBytes)
	if failure.Code != "" {
		reason += " (" + failure.Code + ")"
	}
	release := failed((&database.Error{Message: reason, Advice: failure.Advice}).Error())
	release.FromData = true
	return release
}
