package protocol

// ToolAnswer ends a reply of measures with its answer, which saves asking the model again.
const ToolAnswer Tool = "answer"

// AnswerArgs are its arguments.
type AnswerArgs struct {
	Text string `json:"text" source:"true" jsonschema:"The whole answer. It may cite only this reply's steps, which are numbered on from the last step."`
}

// Answer declares the tool.
var Answer = declare[AnswerArgs](Declaration{
	Name: ToolAnswer, Noun: "Answer", Runs: OnConnector, Yields: YieldsSchema, OwnAgentOnly: true,
	Describe: func(Setting) string {
		return "End a reply whose other calls are measure and the render tools. If they all succeed with no warning, " +
			"the text is your answer and you are not asked again. Otherwise it is skipped, and you read the results."
	},
	Suits: func(setting Setting) bool { return setting.HasMetrics },
})

// Title is never shown.
func (AnswerArgs) Title() string { return "Answer" }

// Check leaves the references until the steps have run.
func (AnswerArgs) Check() error { return nil }
