package protocol

// Review is what a recipe's owner should look at. It comes with a Report, and
// answers POST /v1/reports/reviews, whose body is a Recipe that need not be finished.
type Review struct {
	Flags []Flag `json:"flags"`
	// UsesPeriod says that some step reads the period.
	UsesPeriod bool `json:"uses_period"`
	// WrittenFor is the recipe's, with its days written out.
	WrittenFor *Period `json:"written_for,omitempty"`
	// Notes tell of each query that does not follow the period.
	Notes []string `json:"notes,omitempty"`
	// Static says that no query reads a period or the clock, so that its dates never move.
	Static bool `json:"static,omitempty"`
	// Dates is a way to let the dates in its SQL move, if they all bound one period.
	Dates *DateSuggestion `json:"dates,omitempty"`
	// Breaks tells of each schedule that could not run this recipe. It comes with a change,
	// and with a review that names the report: POST /v1/reports/reviews?report=ID.
	Breaks []string `json:"breaks,omitempty"`
}

// DateSuggestion puts the period's names in the place of dates. It is advice: nothing changes until it is taken.
type DateSuggestion struct {
	// Period and WrittenFor are for the recipe.
	Period     Period `json:"period"`
	WrittenFor Period `json:"written_for"`
	// SQL has the new text of each query that it changes, by the step's ID.
	SQL map[string]string `json:"sql"`
}

// FlagKind says why some text may go stale.
type FlagKind string

// The kinds of flag.
const (
	// FlagPeriod looks like the days that the recipe was written for, and would not move with the period.
	// While it stands, a run for other days is refused.
	FlagPeriod FlagKind = "period"
	// FlagKey spells out the tenant key. While it stands, a run for another tenant is refused.
	FlagKey FlagKind = "key"
	// FlagTyped is a figure or a value from the data that was typed, not cited.
	FlagTyped FlagKind = "typed"
)

// Field is the part of a block that a Flag is about.
type Field string

// The fields. A chart's is the names of its dataset and columns.
const (
	FieldTitle Field = "title"
	FieldText  Field = "text"
	FieldSQL   Field = "sql"
	FieldCode  Field = "code"
	FieldChart Field = "chart"
)

// Flag is some text that stands until it is changed, or is added to its block's Keep.
type Flag struct {
	Kind FlagKind `json:"kind"`
	// Block counts from 1. It is 0 for the recipe's title.
	Block int    `json:"block"`
	Field Field  `json:"field"`
	Text  string `json:"text"`
	// Before and After are the words around its first occurrence.
	Before string `json:"before"`
	After  string `json:"after"`
	// Suggestion could take its place, which would leave the field as Suggested.
	Suggestion string `json:"suggestion,omitempty"`
	Suggested  string `json:"suggested,omitempty"`
}
