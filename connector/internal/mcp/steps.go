package mcp

import (
	"cmp"
	"context"
	"encoding/json"

	"reckon/protocol"
)

// reminders keep a first query from being written blind, since a client need not give its model the instructions.
var reminders = map[protocol.Tool]string{
	protocol.ToolQuery: " Start with find_tables: an investigation's first result has the units and definitions that SQL must follow.",
}

// stepTools are those of our own agent, from the same declarations.
func (c *connection) stepTools() (tools []tool) {
	for _, declared := range c.setting.Offered() {
		if declared.OwnAgentOnly {
			continue
		}
		tools = append(tools, tool{
			name: string(declared.Name), title: declared.Noun, description: declared.Describe(c.setting) + reminders[declared.Name],
			arguments: c.withInvestigation(declared.Schema(c.setting)),
			run:       func(ctx context.Context, c *call) error { return c.step(ctx, declared.Name) },
		})
	}
	return tools
}

func (c *call) step(ctx context.Context, name protocol.Tool) error {
	named, err := c.takeInvestigation()
	if err != nil {
		return err
	}
	return c.within(ctx, named, func(id string) error {
		handout, err := c.Investigations.Call(ctx, c.outsider, id, protocol.ToolCall{Name: string(name), Arguments: encode(c.arguments)})
		if err != nil {
			return err
		}
		c.take(handout)
		step := handout.Steps[0]
		c.reply.Result, c.failed = json.RawMessage(step.Receipt.String()), step.Outcome != protocol.OutcomeOK
		return nil
	})
}

type saveAnswerArgs struct {
	Text  string `json:"text" jsonschema:"Markdown, with each figure as a reference to its step: {{s2.rows[0].total|money}}, {{s3.rate|percent}}. {{s2.rows}} or {{s4}} on a line of its own places a table or chart."`
	Title string `json:"title,omitempty" jsonschema:"The user's question, in a line. It names the investigation."`
}

func (c *connection) saveAnswerTool() tool {
	return tool{
		name: "save_answer", title: "Save the answer", arguments: c.withInvestigation(schemaOf[saveAnswerArgs]()),
		description: "Keep your answer in the History of the user's side panel, where its references are filled in, even with values that you may not read.",
		run:         func(ctx context.Context, c *call) error { return c.saveAnswer(ctx) },
	}
}

func (c *call) saveAnswer(ctx context.Context) error {
	named, err := c.takeInvestigation()
	var args saveAnswerArgs
	if err := cmp.Or(err, c.decode(&args)); err != nil {
		return err
	}
	if named == "" && c.current == nil {
		return invalid("Give the investigation whose steps the answer cites. Each of their results names it.")
	}
	return c.within(ctx, named, func(id string) error {
		handout, err := c.Investigations.SaveAnswer(ctx, c.outsider, id, args.Title, args.Text)
		if err == nil {
			c.take(handout)
			c.reply.Saved = savedWords
		}
		return err
	})
}

const savedWords = "The user can read it in the History of Reckon's side panel. Recompute there brings back charts, and any figure that you could not read."
