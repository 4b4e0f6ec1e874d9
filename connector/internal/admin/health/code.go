package health

import (
	"context"
	"errors"
	"os/exec"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/checkout"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

func addCode(p *plan, env config.Environment) {
	if env.Code != "" {
		p.add(check{code: "code.read", target: env.Name, probe: func(ctx context.Context) finding { return surveyCode(ctx, env) }})
	}
}

func surveyCode(ctx context.Context, env config.Environment) finding {
	const grant = "Set code to a git checkout that the service's account may read, with its .git."
	code, err := checkout.Open(env.Code)
	if err != nil {
		return fail("the code cannot be opened", grant).with(err)
	}
	defer code.Close()
	switch survey, err := code.Survey(ctx); {
	case errors.Is(err, exec.ErrNotFound):
		return fail("git is not installed", "Install git where the connector runs.")
	case err != nil:
		return fail("git cannot read the checkout", grant).with(err)
	case survey.Files == 0:
		return fail("git tracks no file in the folder", grant).with(env.Code)
	case survey.Denied != nil:
		return warn("some of the code cannot be read, so searches will miss it", grant).with(survey.Denied)
	case env.Privacy == protocol.PrivacySealed:
		return warn("the code is not used, because privacy is sealed", "Remove code, or choose another privacy.")
	default:
		return ok("the model may search %s", english.Plural(survey.Files, "tracked file", "")).with(env.Code)
	}
}
