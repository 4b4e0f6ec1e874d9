package protocol

// QueryCheck says how a query that ran may have given a wrong figure, and how to mend it. It never changes or blocks one.
type QueryCheck struct {
	Code CheckCode `json:"code"`
	Text string    `json:"text"`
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
