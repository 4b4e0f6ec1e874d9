package investigation

import (
	"cmp"
	"strings"
	"unicode"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// A title that Reckon writes, or has to shorten, fits on about two lines of the panel.
const shortTitleLength = 100

// ask is the one call for a step, whoever makes it: the agent, a person typing or
// a replay. It takes a tool and its arguments, and knows nothing of who will run
// them. Once appended, the step ends with exactly one receipt, even if it is invalid.
func ask(call protocol.Step) store.Step {
	call.Title = cmp.Or(OneLine(call.Title), OneLine(call.Tool.Title(call.Args)))
	step := store.Step{Step: call}
	if err := call.Tool.Check(call.Args); err != nil {
		step.Invalid = err.Error()
	}
	return step
}

// StepFromCall asks for whatever the model sent. A bad call is a step that
// fails with the reason, so that the model can try again.
func StepFromCall(call protocol.ToolCall) store.Step {
	tool := protocol.Tool(opening(call.Name, shortTitleLength))
	title, args, err := tool.Decode(call.Arguments)
	step := ask(protocol.Step{Tool: tool, Title: title, Args: args})
	if err != nil {
		step.Invalid = err.Error()
	}
	if isOversized(call, step) {
		step.Args = protocol.Args{}
	}
	step.CallID = call.ID
	return step
}

// isOversized picks out a refused call whose arguments are not worth storing, auditing or sending back.
func isOversized(call protocol.ToolCall, step store.Step) bool {
	return step.Invalid != "" && len(call.Arguments) > protocol.MaxSourceBytes
}

// asKept is what is stored of a model's call, and sent back to it.
func asKept(call protocol.ToolCall, step store.Step) protocol.ToolCall {
	if call.Name = string(step.Tool); isOversized(call, step) {
		call.Arguments = "{}"
	}
	return call
}

// OneLine makes a title of any text.
func OneLine(text string) string {
	line := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len([]rune(line)) > protocol.MaxTitleLength {
		return opening(line, shortTitleLength) + "…"
	}
	return line
}
