package health

import (
	"context"
	"errors"
	"strings"
	"time"

	"reckon/connector/internal/browser"
	"reckon/connector/internal/config"
	"reckon/connector/internal/headless"
)

const (
	needsChromium = "schedules, readers' pages, `reckon report run`, `reckon ask --browser` and MCP's snippets and charts"
	// chromiumTime leaves the service time to answer the command.
	chromiumTime = runTime - time.Second
	slowChromium = "Chromium may only be slow to start, and a run waits two minutes for it. If runs fail too, the connector's log says why."
)

// tryChromium is a variable for the tests of other checks, which would each wait for a browser.
var tryChromium = headless.Try

// addChromium starts the browser, and only ever warns: the panel works without it.
func addChromium(p *plan, cfg *config.Config) {
	p.add(check{code: "browser.headless", limit: chromiumTime, ifSlow: slowChromium, slowIsWarning: true, probe: func(ctx context.Context) finding {
		program, err := browser.Find(cfg.Browser.Path)
		switch {
		case errors.Is(err, browser.ErrNone):
			return warn("there is no Chromium, which "+needsChromium+" need",
				"Install Chrome or Edge, or Chromium with `apt install chromium` or `dnf install chromium`. Ubuntu's is a snap, which a service cannot run.")
		case err != nil:
			return warn("the Chromium that "+needsChromium+" need cannot be run",
				"Correct browser.path or RECKON_BROWSER, or leave them out to use the one installed.").with(err)
		}
		if err := tryChromium(ctx, program); err != nil {
			return warn("Chromium does not start", browser.Remedy(program, err)).with(strings.Join(strings.Fields(err.Error()), " "))
		}
		if !browser.Sandboxed() {
			return ok("Chromium starts, and goes without its own sandbox since this is root").with(program)
		}
		return ok("Chromium starts").with(program)
	}})
}
