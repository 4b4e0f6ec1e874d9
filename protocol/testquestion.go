package protocol

// Limits on an environment's test questions.
const (
	MaxTestQuestions = 500
	// MaxTestQuestionLength is in characters. The SQL may be as long as an approved table's.
	MaxTestQuestionLength = 500
)

// TestQuestion is a question with the query that answers it rightly. Only the question ever goes to the model.
// It is the body of POST /v1/test-questions, which replaces the one with its ID.
type TestQuestion struct {
	ID          string `json:"id,omitempty"`
	Environment string `json:"environment"`
	// Key is the tenant that it is asked of, in a catalog. Empty, it is the default one.
	Key      string `json:"key,omitempty"`
	Question string `json:"question"`
	// It has either SQL or Measure, which is what follows /measure.
	SQL     string `json:"sql,omitempty"`
	Measure string `json:"measure,omitempty"`
	// Period is what the SQL reads as :from and :until, such as last_month or 2025-01-01..2025-03-31.
	Period string `json:"period,omitempty"`
}

// Typed is the right query, as a person would type it.
func (q TestQuestion) Typed() string {
	switch {
	case q.Measure != "":
		return "/measure " + q.Measure
	case q.Period != "":
		return "/sql in " + q.Period + " " + q.SQL
	}
	return "/sql " + q.SQL
}
