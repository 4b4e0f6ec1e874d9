package headless

import (
	"context"
	"encoding/json"
	"slices"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// Result is a finished run. It holds data, so it is never stored. Its fields outlast Close.
type Result struct {
	Title string `json:"title"`
	// Text is as Copy answer's plain text. It is for the eyes of whoever ran it, and is not audited.
	Text          string                 `json:"text"`
	Steps         []Step                 `json:"steps"`
	Investigation protocol.Investigation `json:"investigation"`
	// Faults are the verdict. A run with none has succeeded.
	Faults []Fault `json:"faults"`

	job  *job
	done func()
}

// Step is how a step ended, before the gate.
type Step struct {
	ID      string           `json:"id"`
	Title   string           `json:"title"`
	Tool    protocol.Tool    `json:"tool"`
	Outcome protocol.Outcome `json:"outcome"`
	// Failed is as the report's page has it: a failure that the recipe expects is none, nor is a chart with no rows.
	Failed bool   `json:"failed,omitempty"`
	Error  string `json:"error,omitempty"`
	Rows   *int64 `json:"rows,omitempty"`
	// Value is what references read, as tagged JSON. Past 1 MB, its large parts are only described.
	Value  json.RawMessage      `json:"value,omitempty"`
	Header *protocol.RowsHeader `json:"header,omitempty"`
	// Conventions say how its figures read.
	Conventions protocol.StepConventions `json:"conventions,omitzero"`
}

// Fault is a step that failed, or a figure that cannot be filled.
type Fault struct {
	Step string `json:"step"`
	// Reference is set for a figure, and its Reason then holds no cell.
	Reference string `json:"reference,omitempty"`
	Reason    string `json:"reason"`
}

// Mail is Copy answer's rich text, for the body of a message.
type Mail struct {
	// HTML is a fragment with inline styles, and no script or address.
	HTML string `json:"html"`
	Text string `json:"text"`
	// Charts are PNGs, each of which HTML shows as cid:Name.
	Charts []File `json:"charts"`
}

// Failed returns the steps that did not succeed.
func (r *Result) Failed() []Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(step Step) bool { return !step.Failed })
}

// StepValue is what a reference reads.
func (r *Result) StepValue(cited reference.Reference) reference.StepValue {
	source := reference.StepValue{}
	if at := slices.IndexFunc(r.Steps, func(step Step) bool { return step.ID == cited.Step }); at >= 0 {
		source.Value, source.Header, source.Conventions = r.Steps[at].Value, r.Steps[at].Header, r.Steps[at].Conventions
	}
	return source
}

// Mail is audited as an export, or refused, as is each of the forms below.
func (r *Result) Mail(ctx context.Context) (mail Mail, err error) {
	err = r.job.call(ctx, &mail, "mail")
	return mail, err
}

// Message is the plain text, for a webhook.
func (r *Result) Message(ctx context.Context) (text string, err error) {
	err = r.job.call(ctx, &text, "message")
	return text, err
}

// Workbook is the panel's Download Excel.
func (r *Result) Workbook(ctx context.Context) (file File, err error) {
	err = r.job.call(ctx, &file, "workbook")
	return file, err
}

// Page is the panel's Download HTML.
func (r *Result) Page(ctx context.Context) (file File, err error) {
	err = r.job.call(ctx, &file, "page", "html")
	return file, err
}

// PDF is the panel's Print.
func (r *Result) PDF(ctx context.Context) (File, error) {
	var file File
	if err := r.job.call(ctx, &file, "page", "pdf"); err != nil {
		return File{}, err
	}
	err := r.job.chromium.do(ctx, func(ctx context.Context) error {
		tab, err := r.job.chromium.browser.NewPage(ctx)
		if err != nil {
			return err
		}
		defer tab.Close()
		file.Content, err = tab.Print(ctx, string(file.Content))
		return err
	})
	return file, err
}

// Close ends the run's sandbox and its token, and lets the next run start.
func (r *Result) Close() {
	r.job.close()
	r.done()
}
