package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"reckon/protocol"
)

const (
	investigationArgument = "investigation"
	// another, in place of an investigation's id, starts one.
	another = "new"
)

// current is the investigation in which a client over stdio works, unless a call names another.
// It is used only at the head of its own queue.
type current struct{ id string }

func (c *connection) withInvestigation(schema *jsonschema.Schema) *jsonschema.Schema {
	description := "From an earlier result, to use its datasets and steps. Left out, a new one starts."
	if c.current != nil {
		description = `From an earlier result. Left out, it is the current one, and its briefing comes again. ` +
			`"new" starts another, for an unrelated question.`
	}
	schema.Properties[investigationArgument] = &jsonschema.Schema{Type: "string", Description: description}
	return schema
}

// takeInvestigation leaves the tool's own arguments.
func (c *call) takeInvestigation() (named string, _ error) {
	if given, found := c.arguments[investigationArgument]; found && json.Unmarshal(given, &named) != nil {
		return "", invalid("The argument investigation must be text, as an earlier result gave it.")
	}
	delete(c.arguments, investigationArgument)
	return strings.TrimSpace(named), nil
}

// within does some work in the investigation that a call means, after the calls that came for it earlier.
func (c *call) within(ctx context.Context, named string, work func(id string) error) error {
	if named != "" && named != another {
		return c.queued(ctx, named, work)
	}
	// A client may keep one process for many conversations, so only a model that names the investigation has read its results.
	c.outsider.Unbriefed = true
	if c.current == nil {
		id, err := c.begin(ctx)
		if err != nil {
			return err
		}
		return work(id)
	}
	return c.queues.do(ctx, c.current, func() error {
		if named != another && c.current.id != "" {
			if err := c.queued(ctx, c.current.id, work); !isGone(err) {
				return err
			}
			c.reply.Notices = []string{"The user deleted the current investigation, so this is a new one, with none of its steps or datasets."}
		}
		id, err := c.begin(ctx)
		if c.current.id = cmp.Or(id, c.current.id); err != nil {
			return err
		}
		return c.queued(ctx, id, work)
	})
}

func (c *call) queued(ctx context.Context, id string, work func(id string) error) error {
	err := c.queues.do(ctx, [2]string{c.outsider.Identity.User, id}, func() error { return work(id) })
	if c.reply.Investigation = id; isGone(err) {
		c.reply.Investigation = ""
	}
	return err
}

func (c *call) begin(ctx context.Context) (_ string, err error) {
	c.reply.Investigation, err = c.Investigations.Begin(ctx, c.outsider, protocol.NewInvestigation{Environments: c.sources})
	return c.reply.Investigation, err
}

func isGone(err error) bool {
	problem, ok := errors.AsType[*protocol.Problem](err)
	return ok && problem.Code == protocol.ProblemNotFound
}
