package protocol

import "encoding/json"

// StepResult is the body of POST /v1/investigations/{id}/steps/{step}/result.
// For a query, the outcome ok confirms that the dataset is bound.
type StepResult struct {
	// Driver names the sandbox as it is now: after a kill or a crash, the new one.
	Driver Driver `json:"driver"`
	// Outcome is ok, failed, killed or crashed.
	Outcome Outcome        `json:"outcome"`
	Snippet *SnippetResult `json:"snippet,omitempty"`
	Chart   *ChartResult   `json:"chart,omitempty"`
	Table   *TableResult   `json:"table,omitempty"`
	File    *FileResult    `json:"file,omitempty"`
}

// SnippetResult is what a snippet gave. All of it is untrusted, and may hold data.
type SnippetResult struct {
	Value *Part `json:"value,omitempty"`
	// Keys are the first MaxParts top-level keys, when the value is a plain object.
	Keys     []Part `json:"keys,omitempty"`
	MoreKeys int    `json:"more_keys,omitempty"`
	// Logs are the first MaxParts calls of console.log, each as one string.
	Logs     []Part        `json:"logs,omitempty"`
	MoreLogs int           `json:"more_logs,omitempty"`
	Error    *SnippetError `json:"error,omitempty"`
	// OtherCurrency says that its value, or what it left in the sandbox, names a currency other than its step's.
	OtherCurrency bool `json:"other_currency,omitempty"`
}

// Part is a value, one of its top-level keys, or a log line.
type Part struct {
	Key  string    `json:"key,omitempty"`
	Type ValueType `json:"type"`
	// Shape describes it in under 200 characters: "array of 900 objects with keys id, total".
	Shape string `json:"shape"`
	// JSON is the part as tagged JSON. It is absent past MaxPartBytes, and when OwnRows is set.
	JSON json.RawMessage `json:"json,omitempty"`
	// OwnRows is set when it holds more than MaxSampleRows of a dataset's own row objects.
	OwnRows bool `json:"own_rows,omitempty"`
	// Private is the gate's own mark, for a part that holds a private column.
	Private bool `json:"-"`
}

// ValueType is the closed list of types that a sealed environment may reveal.
type ValueType string

// The types of a Part.
const (
	ValueNull      ValueType = "null"
	ValueUndefined ValueType = "undefined"
	ValueBoolean   ValueType = "boolean"
	ValueNumber    ValueType = "number"
	ValueBigInt    ValueType = "bigint"
	ValueDecimal   ValueType = "decimal"
	ValueString    ValueType = "string"
	ValueDate      ValueType = "date"
	ValueArray     ValueType = "array"
	ValueObject    ValueType = "object"
	ValueMap       ValueType = "map"
	ValueSet       ValueType = "set"
	ValueOther     ValueType = "other"
)

// SnippetError is what a snippet threw.
type SnippetError struct {
	Name    string `json:"name"`
	Message string `json:"message"`
	// Line counts from 1 in the snippet; 0 is unknown.
	Line int `json:"line,omitempty"`
}

// ChartFault is why a chart was not drawn.
type ChartFault string

// The faults that the agent can mend.
const (
	ChartFaultNoDataset     ChartFault = "no_dataset"
	ChartFaultNoColumn      ChartFault = "no_column"
	ChartFaultNotNumeric    ChartFault = "not_numeric"
	ChartFaultRepeatedX     ChartFault = "repeated_x"
	ChartFaultTooMany       ChartFault = "too_many"
	ChartFaultWrongForChart ChartFault = "wrong_for_chart"
)

// ChartResult says that a chart was drawn, or why not.
type ChartResult struct {
	Points int        `json:"points"`
	Fault  ChartFault `json:"fault,omitempty"`
	// Message names the fault's cause and its fix. It may hold data.
	Message string `json:"message,omitempty"`
}
