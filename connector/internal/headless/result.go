package headless

import (
	"context"
	"encoding/json"
	"errors"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// Result is a finished run. It holds data, so it is never stored. Its fields outlast Close.
type Result struct {
	Title string `json:"title"`
	// Text is as Copy answer's plain text. It is for the eyes of whoever ran it, and is not audited.
	Text string `json:"text"`
	// Faults are the verdict of the run's document. With none, it succeeded.
	Faults        []Fault                `json:"faults"`
	Marks         []reference.Mark       `json:"marks,omitempty"`
	Steps         []Step                 `json:"steps"`
	Investigation protocol.Investigation `json:"investigation"`

	job  *job
	done func()
}

// Fault is a step that the run needed and that failed, or a figure that could not be filled.
type Fault struct {
	Step string `json:"step"`
	// Reference is set for a figure. Only then is Reason sure to quote no cell.
	Reference string `json:"reference,omitempty"`
	Reason    string `json:"reason"`
}

// Step is how a step ended, before the gate.
type Step struct {
	ID      string           `json:"id"`
	Title   string           `json:"title"`
	Tool    protocol.Tool    `json:"tool"`
	Outcome protocol.Outcome `json:"outcome"`
	// Failed is set if it is among the Faults.
	Failed bool   `json:"failed,omitempty"`
	Error  string `json:"error,omitempty"`
	Rows   *int64 `json:"rows,omitempty"`
	// Value is what references read, as tagged JSON. Past 1 MB, its large parts are only described.
	Value  json.RawMessage      `json:"value,omitempty"`
	Header *protocol.RowsHeader `json:"header,omitempty"`
	// Definitions are the approved tables and metrics that it used.
	Definitions []protocol.DefinitionUse `json:"definitions,omitempty"`
	// Doubts are the texts of its checks, and of those of the steps that it was computed from.
	Doubts []string `json:"doubts,omitempty"`
}

// Mail is Copy answer's rich text, for the body of a message.
type Mail struct {
	// HTML is a fragment with inline styles, and no script or address.
	HTML string `json:"html"`
	Text string `json:"text"`
	Lang string `json:"lang"`
	// Charts are PNGs, each of which HTML shows as cid:Name.
	Charts []File `json:"charts"`
}

// Read gives the part of a step's value that a reference names, as the run's page would read it. Its errors quote no cell.
func (r *Result) Read(ctx context.Context, cited reference.Reference) (json.RawMessage, error) {
	var part struct {
		Value json.RawMessage
		Error string
	}
	if err := r.job.call(ctx, &part, "read", cited.Step, append([]any{}, cited.Path...)); err != nil {
		return nil, err
	}
	if part.Value == nil {
		return nil, errors.New(part.Error)
	}
	return part.Value, nil
}

// Part is some of what an answer shows. It has a Value if a step computed it.
type Part struct {
	Text  string          `json:"text"`
	Value json.RawMessage `json:"value"`
}

// Lines has the parts of each paragraph, item and table row of an answer. As with Text, it is not audited.
func (r *Result) Lines(ctx context.Context) (lines [][]Part, err error) {
	err = r.job.call(ctx, &lines, "lines")
	return lines, err
}

// Show gives that part as the page would word it.
func (r *Result) Show(ctx context.Context, cited reference.Reference, format protocol.Format) (text string, err error) {
	err = r.job.call(ctx, &text, "show", cited.Step, append([]any{}, cited.Path...), format)
	return text, err
}

// Mail is audited as an export, or refused, as is each of the forms below. As quoted-printable, its HTML takes at most room bytes.
func (r *Result) Mail(ctx context.Context, room int) (mail Mail, err error) {
	err = r.job.call(ctx, &mail, "mail", room)
	return mail, err
}

// Messages are the plain text, for a webhook, shortened to each of some lengths.
func (r *Result) Messages(ctx context.Context, lengths ...int) (texts []string, err error) {
	err = r.job.call(ctx, &texts, "messages", lengths)
	return texts, err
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

// Keep is the panel's Keep this run. It returns the kept run's ID.
func (r *Result) Keep(ctx context.Context) (id string, err error) {
	err = r.job.call(ctx, &id, "keep")
	return id, err
}

// Sheet is the part of a readers' page that shows the run.
type Sheet struct {
	Byline string `json:"byline"`
	Lang   string `json:"lang"`
	// HTML is a fragment with no script, address or SQL, in which each cell is text.
	HTML string `json:"html"`
}

// Sheet has the views of Page, without what is meant for the report's author.
func (r *Result) Sheet(ctx context.Context) (sheet Sheet, err error) {
	err = r.job.call(ctx, &sheet, "sheet")
	return sheet, err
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
