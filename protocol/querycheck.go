package protocol

// QueryCheck says how a query that ran may have given a wrong figure, and how to mend it. It never changes or blocks one.
type QueryCheck struct {
	Code CheckCode `json:"code"`
	Text string    `json:"text"`
	// Column is the one for which a curator may turn it off, if there is one. The model is not given it.
	Column string `json:"column,omitempty"`
}

// CheckCode is a kind of mistake.
type CheckCode string

// The kinds, which docs/checks.md describes.
const (
	CheckRepeatedRows    CheckCode = "repeated_rows"
	CheckLeftIn          CheckCode = "left_in"
	CheckMixedUnits      CheckCode = "mixed_units"
	CheckNotInNull       CheckCode = "not_in_null"
	CheckLastDay         CheckCode = "last_day"
	CheckIntegerDivision CheckCode = "integer_division"
	CheckBypassed        CheckCode = "bypassed"
)

// ColumnChecks are those that can be about one column.
var ColumnChecks = []CheckCode{CheckRepeatedRows, CheckLeftIn, CheckMixedUnits, CheckNotInNull, CheckLastDay, CheckIntegerDivision}

// MaxExemptions bounds an environment's.
const MaxExemptions = 1000

// Exemption turns a check off for one column, as in orders.deleted_at.
type Exemption struct {
	Code   CheckCode `json:"code"`
	Column string    `json:"column"`
}

// ExemptionChange is the body of PATCH /v1/exemptions, by which a curator turns a check off, or on again.
type ExemptionChange struct {
	Environment string    `json:"environment"`
	Exemption   Exemption `json:"exemption"`
	Off         bool      `json:"off"`
}
