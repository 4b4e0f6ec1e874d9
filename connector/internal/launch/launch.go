// Package launch serves a connector to a browser of its own that is already paired, for `reckon open` and the demo.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"reckon/connector/internal/access"
	"reckon/connector/internal/admin/setup"
	"reckon/connector/internal/app"
	"reckon/connector/internal/browser"
	"reckon/extension"
)

// Plan is what differs between launches.
type Plan struct {
	// Command names it in its folder and among the user's browsers, as "demo".
	Command string
	// Listen is the address to prefer. Another connector may have it.
	Listen string
	// Browser is [browser] path, if there is one.
	Browser string
	Grant   access.Grant
	// Welcome is the HTML that the tab beside the panel shows inside its main element.
	Welcome string
	Out     io.Writer
	// Open returns the connector, and may keep files in folder.
	Open func(ctx context.Context, folder string, listen net.Addr) (*app.App, error)
	// Visit runs while the connector serves. The launch ends with it.
	Visit func(context.Context, *Launched) error
}

// Launched is a launch under way.
type Launched struct {
	plan    Plan
	app     *app.App
	folder  string
	address string
	browser *browser.Browser
	token   string
}

// Run leaves nothing of its own behind: the profile is in a temporary folder, and the pairing ends with it.
func Run(ctx context.Context, plan Plan) (err error) {
	s := &Launched{plan: plan}
	program, _ := browser.Find(plan.Browser) // OpenPanel reports a missing one
	root, err := browser.TempRoot(program)
	if err != nil {
		return err
	}
	if s.folder, err = os.MkdirTemp(root, "reckon-"+plan.Command+"-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.folder)) }()
	files, err := extension.Files()
	if err != nil {
		return err
	}
	if err := setup.WriteExtension(files, s.ExtensionFolder()); err != nil {
		return err
	}
	listener, err := listen(plan.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	s.address = "http://" + listener.Addr().String()
	if s.app, err = plan.Open(ctx, s.folder, listener.Addr()); err != nil {
		return err
	}
	defer s.app.Close()

	ctx, stop := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.app.Serve(ctx, listener) })
	group.Go(func() error {
		defer stop()
		return errors.Join(plan.Visit(ctx, s), s.closePanel(context.WithoutCancel(ctx)))
	})
	return group.Wait()
}

func listen(preferred string) (net.Listener, error) {
	if listener, err := net.Listen("tcp", preferred); err == nil {
		return listener, nil
	}
	return net.Listen("tcp", "127.0.0.1:0")
}

// ExtensionFolder holds the unpacked extension until the launch ends.
func (s *Launched) ExtensionFolder() string { return filepath.Join(s.folder, "extension") }

// Wait returns when the user closes the browser that OpenPanel started, or ctx ends.
func (s *Launched) Wait(ctx context.Context) {
	fmt.Fprintln(s.plan.Out, "The side panel is open. Close the browser, or press Ctrl-C, to stop.")
	select {
	case <-ctx.Done():
	case <-s.browser.Exited():
	}
}
