// Code generated from tool_*.go by "go tool task generate". DO NOT EDIT.

package protocol

// Args are a step's checked arguments. Each tool uses its own few.
type Args struct {
	// Params are a report's values: the :names in SQL, or a snippet's params. Numbers names those that are numbers.
	// Nulls names those that are All.
	Params      map[string]string  `json:"params,omitempty"`
	Numbers     []string           `json:"numbers,omitempty"`
	Nulls       []string           `json:"nulls,omitempty"`
	Text        string             `json:"text,omitempty"`
	Table       string             `json:"table,omitempty"`
	Tables      []string           `json:"tables,omitempty"`
	Search      string             `json:"search,omitempty"`
	Environment string             `json:"environment,omitempty"`
	Name        string             `json:"name,omitempty"`
	About       string             `json:"about,omitempty"`
	SQL         string             `json:"sql,omitempty"`
	Key         []string           `json:"key,omitempty"`
	Time        string             `json:"time,omitempty"`
	Replaces    []string           `json:"replaces,omitempty"`
	Value       string             `json:"value,omitempty"`
	Ratio       []string           `json:"ratio,omitempty"`
	Format      Format             `json:"format,omitempty"`
	Per         []string           `json:"per,omitempty"`
	Path        string             `json:"path,omitempty"`
	From        int                `json:"from,omitempty"`
	To          int                `json:"to,omitempty"`
	Report      string             `json:"report,omitempty"`
	Period      *Period            `json:"period,omitempty"`
	Values      map[string]string  `json:"values,omitempty"`
	Metrics     []string           `json:"metrics,omitempty"`
	By          []string           `json:"by,omitempty"`
	Every       Grain              `json:"every,omitempty"`
	Where       []Filter           `json:"where,omitempty"`
	Compare     Comparison         `json:"compare,omitempty"`
	Total       bool               `json:"total,omitempty"`
	Dataset     string             `json:"dataset,omitempty"`
	Rows        bool               `json:"rows,omitempty"`
	File        string             `json:"file,omitempty"`
	Sheet       string             `json:"sheet,omitempty"`
	Readings    map[string]Reading `json:"readings,omitempty"`
	Choices     *FileChoices       `json:"choices,omitempty"`
	Code        string             `json:"code,omitempty"`
	Columns     []TableColumn      `json:"columns,omitempty"`
	Type        ChartType          `json:"type,omitempty"`
	X           string             `json:"x,omitempty"`
	Y           []string           `json:"y,omitempty"`
	Series      string             `json:"series,omitempty"`
	Y2          []string           `json:"y2,omitempty"`
	Y2Format    Format             `json:"y2_format,omitempty"`
	Pivot       *Pivot             `json:"pivot,omitempty"`
}
