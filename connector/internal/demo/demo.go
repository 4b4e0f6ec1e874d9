// Package demo runs Reckon on a sample shop: a connector, and a browser that is already paired with it.
package demo

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/browser"
	"reckon/connector/internal/config"
	"reckon/connector/internal/launch"
)

// Options are the demo's flags, and where it writes.
type Options struct {
	// Headless runs the worked example and exits, as does having no display.
	Headless bool
	// Screenshot is where a headless run saves its picture of the panel.
	Screenshot string
	Out        io.Writer
	Log        *slog.Logger
}

var visitor = access.Identity{Grant: access.Grant{User: "demo", Curator: true}}

//go:embed welcome.html
var welcome string

type demo struct {
	Options
	app *app.App
	// statement is the path of the bank statement.
	statement string
}

// Run lasts until the user closes the browser, the headless run is done, or ctx ends.
// All that it makes, but the screenshot, is in one temporary folder that goes with it.
func Run(ctx context.Context, options Options) error {
	d := &demo{Options: options}
	return launch.Run(ctx, launch.Plan{
		Command: "demo", Listen: config.DefaultListen, Grant: visitor.Grant, Welcome: welcome, Out: d.Out, Open: d.open, Visit: d.visit,
	})
}

// visit shows the shop in a browser.
func (d *demo) visit(ctx context.Context, session *launch.Launched) error {
	if !d.Headless && browser.HasDisplay() {
		if err := session.OpenPanel(ctx); err != nil {
			return session.ByHand(ctx, err, session.ExtensionFolder())
		}
		session.Wait(ctx)
		return nil
	}
	panel, err := d.app.Headless.OpenPanel(ctx, visitor)
	switch {
	case err != nil && d.Headless && ctx.Err() == nil: // whoever asks for a headless run is waiting for it to exit
		fmt.Fprintf(d.Out, launch.ManualSteps, err, "the folder that `reckon demo` names when run without --headless.",
			"the address and code printed there.")
		return errors.New("the worked example needs a browser")
	case err != nil:
		return session.ByHand(ctx, err, session.ExtensionFolder())
	}
	defer panel.Close()
	return d.runExample(ctx, panel.Page)
}
