package tenants

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database"
)

// maxReasons bounds those that one failure spells out.
const maxReasons = 10

func differs(format string, args ...any) error {
	return &database.Error{Fault: database.FaultRefused, Message: fmt.Sprintf(format, args...)}
}

func asError(err error) database.Error {
	if failure, ok := errors.AsType[*database.Error](err); ok {
		return *failure
	}
	return database.Error{Fault: database.FaultConnect, Message: err.Error()}
}

// isOfTheQuery is false for a tenant that is down, which says nothing of how the others will do.
func isOfTheQuery(err error) bool {
	return slices.Contains([]database.Fault{database.FaultQuery, database.FaultRefused, database.FaultTimeout}, asError(err).Fault)
}

// failureOf is one tenant's failure, with nothing in its message that names that tenant, and with the account of all of them for the user.
func failureOf(asked []*part, all int) error {
	failed := slices.DeleteFunc(slices.Clone(asked), func(p *part) bool { return p.err == nil })
	if len(failed) == 0 {
		return nil
	}
	// One that a change to the query can mend tells the most, and after that one that will not pass by itself.
	telling := slices.IndexFunc(failed, func(p *part) bool { return isOfTheQuery(p.err) })
	if telling < 0 {
		telling = max(0, slices.IndexFunc(failed, func(p *part) bool { return !database.Passing(p.err) }))
	}
	failure := asError(failed[telling].err)
	failure.Message, failure.Advice = failed[telling].hide(failure.Message), failed[telling].hide(failure.Advice)
	failure.Tenants = &database.FailedTenants{Asked: len(asked), Of: all}

	var reasons []string
	alike := map[string][]*part{}
	for _, p := range failed {
		failure.Tenants.Keys = append(failure.Tenants.Keys, p.key)
		reason := p.hide(p.err.Error())
		if alike[reason] = append(alike[reason], p); len(alike[reason]) == 1 {
			reasons = append(reasons, reason)
		}
	}
	lines := []string{failure.Tenants.Extent()}
	for _, reason := range reasons[:min(len(reasons), maxReasons)] {
		var keys []string
		for _, p := range alike[reason] {
			keys = append(keys, p.key)
		}
		if len(keys) == 1 {
			reason = alike[reason][0].err.Error()
		}
		lines = append(lines, Series(keys)+": "+reason)
	}
	if more := len(reasons) - maxReasons; more > 0 {
		lines = append(lines, fmt.Sprintf("There are %d more reasons.", more))
	}
	failure.Tenants.Account = strings.Join(lines, "\n")
	return &failure
}
