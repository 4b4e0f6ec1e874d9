package health

import (
	"context"
	"errors"
	"strings"

	"reckon/connector/internal/browser"
	"reckon/connector/internal/config"
	"reckon/connector/internal/headless"
	"reckon/protocol"
)

const needsChromium = "schedules, `reckon report run`, `reckon ask --browser` and MCP's snippets and charts"

// OwnChromium is the running service's word on its browser, given how its last start failed, if it did.
func OwnChromium(ctx context.Context, cfg *config.Config, failure *headless.StartError) []protocol.Check {
	p := &plan{}
	addChromium(p, cfg, failure)
	return p.run(ctx)
}

// addChromium starts nothing, and only ever warns: the panel works without it.
func addChromium(p *plan, cfg *config.Config, failure *headless.StartError) {
	p.add(check{code: "browser.headless", slowIsWarning: true, probe: func(context.Context) finding {
		program, err := browser.Find(cfg.Browser.Path)
		switch {
		case errors.Is(err, browser.ErrNone):
			return warn("there is no Chromium, which "+needsChromium+" need",
				"Install it with `apt install chromium` or `dnf install chromium`, or name Chrome or Edge as browser.path.")
		case err != nil:
			return warn("the Chromium that "+needsChromium+" need cannot be run",
				"Correct browser.path or RECKON_BROWSER, or leave them out and install one, as with `apt install chromium`.").with(err)
		case failure != nil:
			return warn("Chromium did not start when it was last needed", failure.Remedy()).with(strings.Join(strings.Fields(failure.Cause.Error()), " "))
		case !browser.Sandboxed():
			return ok("Chromium is installed, and goes without its own sandbox since this is root").with(program)
		}
		return ok("Chromium is installed").with(program)
	}})
}
