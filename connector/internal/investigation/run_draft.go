package investigation

import (
	"context"
	"strings"

	"reckon/connector/internal/definition"
	"reckon/connector/internal/gate"
	"reckon/protocol"
)

func isDraftRequest(text string) bool {
	match := typedCommand.FindStringSubmatch(text)
	return match != nil && strings.EqualFold(match[1], protocol.DraftCommand)
}

func init() {
	runs(protocol.ProposeDefinition, func(ctx context.Context, r *stepRun, args protocol.ProposeDefinitionArgs) (gate.Release, error) {
		// A model can call a tool that it was not offered, perhaps because a cell told it to.
		if !r.state.Drafting {
			return r.gate.Invalid("Definitions are drafted only when the user asks, with " + protocol.DraftCommand + "."), nil
		}
		draft := args.Draft()
		draft.Environment = r.source.Environment
		if err := definition.KeepDraft(ctx, r.Store, r.who.User, r.db.Engine(), draft); err != nil {
			return r.refused(err), nil
		}
		return r.gate.Drafted(args.Name), nil
	})
}
