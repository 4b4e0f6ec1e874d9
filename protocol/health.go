package protocol

// CheckStatus is how a health check ended.
type CheckStatus string

// A check is skipped when one that it needs has failed.
const (
	CheckOK      CheckStatus = "ok"
	CheckWarning CheckStatus = "warn"
	CheckFailed  CheckStatus = "fail"
	CheckSkipped CheckStatus = "skip"
)

// Check is one line of a health report.
type Check struct {
	// Code is stable, such as "database.login".
	Code string `json:"code"`
	// Target is what was checked, such as an environment's name.
	Target     string      `json:"target,omitempty"`
	Status     CheckStatus `json:"status"`
	Detail     string      `json:"detail"`
	Remedy     string      `json:"remedy,omitempty"`
	DurationMS int64       `json:"duration_ms"`
}

// Health answers GET /v1/health and `reckon health --json`.
type Health struct {
	Healthy bool    `json:"healthy"`
	Version string  `json:"version"`
	Checks  []Check `json:"checks"`
}
