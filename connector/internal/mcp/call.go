package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/connector/internal/outside"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const (
	// pulse is how often a client that asks for progress hears that its call is alive.
	pulse = 5 * time.Second
	// maxResultLength is the most that Claude Code can be asked to keep whole. Unasked, it shows its model only the start of a long result.
	maxResultLength = 500_000
)

type tool struct {
	name, title, description string
	arguments                *jsonschema.Schema
	// run fills in the call's reply. Its error goes to the client too, beside whatever it had filled in.
	run func(context.Context, *call) error
}

// definition marks every tool as read-only: none can change a database, and all that they write is Reckon's own record.
func (t tool) definition() *sdk.Tool {
	return &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description, InputSchema: t.arguments,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		Meta:        sdk.Meta{"anthropic/maxResultSizeChars": maxResultLength},
	}
}

// call is one use of a tool.
type call struct {
	*connection
	outsider  outside.Agent
	arguments map[string]json.RawMessage
	reply     reply
	failed    bool
	picture   []byte
}

// reply is a result's one text. There is no structuredContent: some clients would give the model that instead.
// The order of its fields puts the briefing ahead of every figure.
type reply struct {
	Investigation string            `json:"investigation,omitempty"`
	Today         string            `json:"today,omitempty"`
	Briefing      string            `json:"briefing,omitempty"`
	Error         string            `json:"error,omitempty"`
	Notices       []string          `json:"notices,omitempty"`
	Earlier       []json.RawMessage `json:"earlier_results,omitempty"`
	Result        json.RawMessage   `json:"result,omitempty"`
	Results       []json.RawMessage `json:"results,omitempty"`
	// Approved names, by step, the columns whose figures come straight from the team's metrics.
	Approved map[string][]string `json:"approved,omitempty"`
	// Doubtful has, by step of a report, the checks of the queries that its figures rest on.
	Doubtful map[string][]string `json:"doubtful,omitempty"`
	Schema   string              `json:"schema,omitempty"`
	Text     string              `json:"text,omitempty"`
	Saved    string              `json:"saved,omitempty"`
}

func (c *connection) handler(t tool) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(c.life, cancel)()
		go keepAlive(ctx, request)

		one := &call{connection: c, outsider: c.outsiderOf(request)}
		var err error
		if given := request.Params.Arguments; len(given) > 0 && json.Unmarshal(given, &one.arguments) != nil {
			err = invalid("The arguments are not a JSON object. Call %s again.", t.name)
		} else {
			err = t.run(ctx, one)
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err != nil {
			if err := c.Store.AuditRefusal(ctx, err, store.AuditRecord{User: c.outsider.Identity.User, Route: "mcp " + t.name}); err != nil {
				c.Log.Error("cannot audit a refusal", "error", err)
			}
			one.failed, one.reply.Error = true, c.withoutHosts(err).Message
		}
		result := &sdk.CallToolResult{IsError: one.failed, Content: []sdk.Content{&sdk.TextContent{Text: encode(one.reply)}}}
		if one.picture != nil {
			result.Content = append(result.Content, &sdk.ImageContent{Data: one.picture, MIMEType: "image/png"})
		}
		return result, nil
	}
}

// keepAlive tells of time alone, since a count of rows so far has not passed the gate.
func keepAlive(ctx context.Context, request *sdk.CallToolRequest) {
	token := request.Params.GetProgressToken()
	for seconds := pulse.Seconds(); token != nil; seconds += pulse.Seconds() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pulse):
			_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: seconds, Message: "Working"})
		}
	}
}

// withoutHosts keeps for the log what our own agent is not told either: an error that may name a host, or quote a resolver.
func (s *Service) withoutHosts(err error) *protocol.Problem {
	problem, ok := errors.AsType[*protocol.Problem](err)
	switch {
	case !ok:
		s.Log.Error("an MCP call failed", "error", err)
		return protocol.Problemf(protocol.ProblemInternal, "The connector failed unexpectedly. Try again, and if that lasts, ask whoever runs it to look for the cause in its log.")
	case problem.Code == protocol.ProblemDatabase:
		return protocol.Problemf(problem.Code, "The database could not be found or reached. Check the tenant key, if there is one. `reckon health` or the side panel gives the cause.")
	}
	return problem
}

// take puts a handout in the reply, less the receipts of the call's own steps.
func (c *call) take(handout outside.Handout) {
	c.reply.Today, c.reply.Schema, c.picture = handout.Today, handout.Schema.String(), handout.Picture.PNG()
	c.reply.Text, c.reply.Notices = handout.Text, append(c.reply.Notices, handout.Notices...)
	c.reply.Briefing, c.reply.Approved = handout.Briefing, map[string][]string{}
	for _, step := range handout.Steps {
		if step.Tool == protocol.ToolMeasure && step.Outcome == protocol.OutcomeOK {
			c.reply.Approved[step.ID] = slices.Sorted(maps.Keys(step.Measured.Metrics))
		}
	}
	for _, receipt := range handout.Earlier {
		c.reply.Earlier = append(c.reply.Earlier, json.RawMessage(receipt.String()))
	}
}

// decode reads the arguments of a tool that makes no step.
func (c *call) decode(into any) error {
	decoder := json.NewDecoder(strings.NewReader(encode(c.arguments)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalid("The argument %.80s has the wrong type. See the tool's definition.", wrong.Field)
	} else if err != nil {
		return invalid("The arguments are wrong: %.120s. See the tool's definition.", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// schemaOf panics, and so fails any test, if a declaration is wrong.
func schemaOf[Arguments any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Arguments](nil)
	if err != nil {
		panic(err)
	}
	return schema
}

// encode leaves a receipt's bytes as the gate wrote them.
func encode(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

func invalid(format string, args ...any) error {
	return protocol.Problemf(protocol.ProblemInvalid, format, args...)
}
