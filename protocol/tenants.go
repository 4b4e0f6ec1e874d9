package protocol

import "slices"

const (
	// EveryTenant is the key that stands for each tenant of a catalog that the user may use.
	EveryTenant = "*"
	// TenantColumn then comes first in each result, and holds the key of the tenant that gave the row. It is private.
	TenantColumn = "tenant"
	// MaxTenants bounds those that one query runs on.
	MaxTenants = 5000
)

// Tenants are what EveryTenant stands for in one investigation. No agent is told any of them.
type Tenants struct {
	// Patterns are the keys, where * is any text, that its owner's pairing had when it began.
	Patterns []string `json:"patterns,omitempty"`
	// Keys matched those then, and Added have been listed since. Only a user who may use all of both may open it.
	Keys  []string `json:"keys,omitempty"`
	Added []string `json:"added,omitempty"`
	// LeftOut are those that the user has chosen to go on without.
	LeftOut []string `json:"left_out,omitempty"`
}

// All are the keys that it may have read, or named.
func (t *Tenants) All() []string {
	if t == nil {
		return nil
	}
	return slices.Concat(t.Keys, t.Added)
}

// StepTenants say which tenants a query ran on.
type StepTenants struct {
	Count   int      `json:"count"`
	LeftOut []string `json:"left_out,omitempty"`
	// Added and Gone are how the list differs from the one that the investigation began with.
	Added []string `json:"added,omitempty"`
	Gone  []string `json:"gone,omitempty"`
	// Failed are those that it failed on, if it could go on without them. The step's Local says why.
	Failed []string `json:"failed,omitempty"`
}

// TenantProgress counts the tenants that a running query has finished with.
type TenantProgress struct {
	Done int `json:"done"`
	Of   int `json:"of"`
}

// TenantKeys answers GET /v1/tenants?environment= with those that the user may choose.
// It is also the body of PUT /v1/investigations/{id}/left-out, which names all that later steps are to go without.
type TenantKeys struct {
	Keys []string `json:"keys"`
}
