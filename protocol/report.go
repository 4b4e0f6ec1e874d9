package protocol

import "time"

// RecipeVersion numbers the format of a recipe, which outlives the protocol in files.
//
//	1: text, queries, snippets and charts.
//	2: resets, and steps that are expected to fail.
//	3: charts with formats or a second axis, and funnels.
//	4: several environments.
//	5: steps with IDs in any order or a period of their own, {{previous_period}} and {{key}}; cards, blocks side by side, and choices.
const RecipeVersion = 5

// Limits on a recipe.
const (
	// MaxRecipeBytes bounds a recipe as JSON, stored or in a file.
	MaxRecipeBytes = 500000
	// MaxRecipeBlocks bounds its blocks, and MaxRecipeSteps those that are steps.
	MaxRecipeBlocks = 1000
	MaxRecipeSteps  = 500
	// MaxParameters bounds its parameters, and MaxParameterBytes the value of each.
	MaxParameters     = 20
	MaxParameterBytes = 1000
	// MaxBlocksInRow bounds the blocks that stand side by side. One more starts the next row.
	MaxBlocksInRow = 4
)

// Recipe says how to compute a report. It holds no rows, values or pictures.
// It is the body of POST /v1/reports, and what an exported file holds.
type Recipe struct {
	Version     int    `json:"reckon_report"`
	Title       string `json:"title"`
	Environment string `json:"environment"`
	// Key is the tenant key that a run starts with.
	Key string `json:"key,omitempty"`
	// Environments are those that it uses beside Environment. A query that names none of them runs on that one.
	Environments []Source `json:"environments,omitempty"`
	// Period is the one that a run starts with. It binds three dates in SQL:
	// :from (the first day), :to (the last day) and :until (the day after that).
	Period *Period `json:"period,omitempty"`
	// WrittenFor is the days that the steps and text were written about. Without
	// it, they are those of Period on the day that the recipe was saved.
	WrittenFor *Period     `json:"written_for,omitempty"`
	Parameters []Parameter `json:"parameters,omitempty"`
	Blocks     []Block     `json:"blocks"`
	// LastStep is the highest number that any of its steps has had, so that none is given twice.
	LastStep int `json:"last_step,omitempty"`
	// Quoted are the values from the data that it spells out. The model is not sent them.
	Quoted []string `json:"quoted,omitempty"`
	// Keep is the Text of each Flag on the title that the owner has said should stay.
	Keep []string `json:"keep,omitempty"`
}

// Block is Markdown with references, a step, or a reset of the sandbox.
type Block struct {
	Text  string      `json:"text,omitempty"`
	Step  *RecipeStep `json:"step,omitempty"`
	Reset bool        `json:"reset,omitempty"`
	// Beside stands it beside the visible block before it, where there is room.
	Beside bool `json:"beside,omitempty"`
	// Keep is the Text of each Flag on the block that the owner has said should stay.
	Keep []string `json:"keep,omitempty"`
}

// RecipeStep is a query, a snippet or a chart.
type RecipeStep struct {
	// ID is what references call the step. It never changes.
	ID    string `json:"id"`
	Tool  Tool   `json:"tool"`
	Title string `json:"title"`
	// Args have a period only if the step does not follow the report's.
	Args Args `json:"args"`
	// AllTime is set on a measure that has no period. Any other has its own, or the report's.
	AllTime bool `json:"all_time,omitempty"`
	// Show puts a query's rows or a snippet's value on the page. A chart always shows.
	Show bool `json:"show,omitempty"`
	// Expected is how it ended in the investigation. A snippet that failed keeps
	// what it changed first. A query that failed is not run, and unbinds its dataset.
	Expected *Ending `json:"expected,omitempty"`
}

// ReportSummary is a report's line in a list.
type ReportSummary struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Environment string `json:"environment"`
	Owner       string `json:"owner"`
	// Environments names those that it uses beside Environment.
	Environments []string `json:"environments,omitempty"`
	// Shared lets all who may use each environment read and run it. Only the owner changes it.
	Shared    bool      `json:"shared"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Reports answers GET /v1/reports with the user's own and those shared with them, by title.
type Reports struct {
	Reports []ReportSummary `json:"reports"`
}

// Report answers GET /v1/reports/{id}, and each request that saves one.
type Report struct {
	Summary ReportSummary `json:"summary"`
	Recipe  Recipe        `json:"recipe"`
	Review  *Review       `json:"review,omitempty"`
	// KeyWithheld says that the recipe has a tenant key outside this pairing.
	// A change that names no key leaves that one in place.
	KeyWithheld bool `json:"key_withheld,omitempty"`
}

// ReportChange is the body of PATCH /v1/reports/{id}. What is absent stays as it is.
type ReportChange struct {
	Recipe *Recipe `json:"recipe,omitempty"`
	Shared *bool   `json:"shared,omitempty"`
	// Base is the updated_at of the report that was edited. If it has been saved since, the change is a conflict.
	Base *time.Time `json:"base,omitempty"`
}

// NewDraft is the body of POST /v1/reports/drafts, which stores nothing.
type NewDraft struct {
	Investigation string `json:"investigation"`
}

// Draft is a recipe made from an investigation, for the user to edit.
type Draft struct {
	Recipe Recipe `json:"recipe"`
	// Offers are the replies that it leaves out.
	Offers []Offer `json:"offers"`
	// Notes are what the user should check before saving.
	Notes []string `json:"notes"`
}

// Offer is a reply that no step stands behind, such as a question back to the user.
type Offer struct {
	// Before is the index of the block that it would precede.
	Before int      `json:"before"`
	Text   string   `json:"text"`
	Typed  []string `json:"typed"`
}

// NewRewrite is the body of POST /v1/reports/rewrites, which answers with the model's version of the recipe.
type NewRewrite struct {
	Recipe Recipe `json:"recipe"`
	// Request is the change, in the user's words. With none, the recipe is made to run for any period.
	Request string `json:"request,omitempty"`
}

// NewRun is the body of POST /v1/reports/{id}/runs. What is absent comes from the recipe.
type NewRun struct {
	Key    string            `json:"key,omitempty"`
	Period *Period           `json:"period,omitempty"`
	Values map[string]string `json:"values,omitempty"`
	// Keys are the tenant keys of the recipe's Environments, by name.
	Keys map[string]string `json:"keys,omitempty"`
	// Tenants narrow the key * in an environment, by its name. Only their Patterns and LeftOut are read.
	Tenants map[string]Tenants `json:"tenants,omitempty"`
}

// ReportRun is a run that waits for POST /v1/investigations/{id}/resume. It also answers
// POST /v1/reports/trials, which runs a Recipe for the days it was written for, and saves nothing.
type ReportRun struct {
	Investigation Investigation `json:"investigation"`
	// Recipe is the one being run, with the key, values and period's dates of this run,
	// and its text filled in. A period or parameter that nothing reads is left out.
	Recipe Recipe `json:"recipe"`
	// Notes tell of each query that does not follow the period.
	Notes []string `json:"notes,omitempty"`
	// Filters are the Recipe's parameters, with their labels and today's choices.
	Filters []RunFilter `json:"filters,omitempty"`
}
