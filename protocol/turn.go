package protocol

// Driver is part of every request that moves a turn along.
type Driver struct {
	// ID is random, and lasts as long as the offscreen document. It holds the lease.
	ID string `json:"id"`
	// Sandbox is the generation of the investigation's sandbox: a random name
	// that changes whenever its state is lost.
	Sandbox string `json:"sandbox"`
	// Tools, if given, are the only ones that its sandbox can run.
	Tools []Tool `json:"tools,omitempty"`
	// Features are the forms of answer that it asks for.
	Features []Ability `json:"features,omitempty"`
}

// Message is the body of POST /v1/investigations/{id}/messages. Like Resume
// and StepResult, it is answered with Events, one a line.
type Message struct {
	Driver Driver `json:"driver"`
	// ID is the sender's own, so that posting a message twice stores it once.
	ID string `json:"id"`
	// Text is a question, or a typed step that starts with /sql, /js or /chart.
	Text string `json:"text,omitempty"`
	// Recompute, in place of Text, replays the investigation as new steps.
	Recompute bool `json:"recompute,omitempty"`
	// File, in place of Text, attaches a file.
	File *ReadFileArgs `json:"file,omitempty"`
	// Replaces is the ID of a step. It replays the investigation with the typed step in that one's place.
	Replaces string `json:"replaces,omitempty"`
	// Redraw, with Replaces, runs a chart's step alone if its dataset cannot have changed since.
	Redraw bool `json:"redraw,omitempty"`
}

// Resume is the body of POST /v1/investigations/{id}/resume. It starts a
// report's run, or carries on after a pause. POST …/stop, with no body, ends
// the turn and answers with the Thread.
type Resume struct {
	Driver Driver `json:"driver"`
	// Grant adds limits.release to the budget of a paused investigation.
	Grant bool `json:"grant,omitempty"`
}

// Event is one line of a turn's stream, with exactly one field set. The last
// line has Run, End or Problem; a stream that ends otherwise was cut.
type Event struct {
	// Entry is stored by the time it is sent. It replaces any streamed Text.
	Entry *Entry `json:"entry,omitempty"`
	// Step is a new step, or a later state of a known one.
	Step  *Step  `json:"step,omitempty"`
	Local *Local `json:"local,omitempty"`
	// Text is the next piece of the reply.
	Text string `json:"text,omitempty"`
	// Restart discards the Text so far: the model's request is being tried again.
	Restart  bool      `json:"restart,omitempty"`
	Wait     *Wait     `json:"wait,omitempty"`
	Progress *Progress `json:"progress,omitempty"`
	// Investigation brings the title, status and totals up to date.
	Investigation *Investigation `json:"investigation,omitempty"`
	// Run hands a step to the browser, which answers with a StepResult.
	Run *Run `json:"run,omitempty"`
	// End is the turn's last word: idle or paused.
	End Status `json:"end,omitempty"`
	// Problem is a failure that could not be stored, such as a full disk.
	Problem *Problem `json:"problem,omitempty"`
}

// Wait is a pause before the model is asked again. It begins as it is sent.
type Wait struct {
	// Reason is a sentence.
	Reason string `json:"reason"`
	MS     int64  `json:"ms"`
}

// Progress counts the rows that a running query has read.
type Progress struct {
	Step string `json:"step"`
	Rows int64  `json:"rows"`
	// Waiting is set while it waits for its turn on the database, for a driver with AbilityWaiting.
	Waiting bool `json:"waiting,omitempty"`
	// Tenants is set, for such a driver, while it goes through them.
	Tenants *TenantProgress `json:"tenants,omitempty"`
}

// Run asks the browser to load a dataset, run a snippet or draw a chart.
type Run struct {
	Step Step `json:"step"`
	// Fresh says that the step must find the sandbox empty. Emptying it keeps its generation.
	Fresh bool `json:"fresh,omitempty"`
	// Sealed says that the gate will release no cell of this step, so a file need send none.
	Sealed bool `json:"sealed,omitempty"`
	// TimeoutMS is limits.run_js or, for a file, how long to wait for one.
	TimeoutMS int64 `json:"timeout_ms"`
	// Timezone is that of the step's conventions.
	Timezone string `json:"timezone"`
}
