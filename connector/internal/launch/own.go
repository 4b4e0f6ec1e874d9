package launch

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"slices"
	"strings"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/browser"
	"reckon/connector/internal/config"
)

//go:embed own.html
var ownWelcome string

// Own launches a user's own configuration. A service may be running on it too, since connectors can share a store.
func Own(ctx context.Context, cfg *config.Config, user string, out io.Writer, log *slog.Logger) error {
	// Only this browser is served, so a team's address and certificate stay the service's.
	if cfg.TLSCert != "" {
		cfg.Listen, cfg.TLSCert, cfg.TLSKey = "127.0.0.1:0", "", ""
	}
	return Run(ctx, Plan{
		Command: "open", Listen: cfg.Listen, Browser: cfg.Browser.Path, Grant: access.Grant{User: user}, Welcome: ownWelcome, Out: out,
		Open: func(ctx context.Context, _ string, listen net.Addr) (*app.App, error) {
			cfg.Listen = listen.String()
			fmt.Fprintf(out, "Databases  %s\nConnector  http://%s\nConfig     %s\nUser       %s\n\n",
				strings.Join(slices.Sorted(maps.Keys(cfg.Environments)), ", "), listen, cfg.Path, user)
			return app.Open(ctx, cfg, log)
		},
		Visit: func(ctx context.Context, s *Launched) error {
			err := errors.New("there is no display")
			if browser.HasDisplay() {
				err = s.OpenPanel(ctx)
			}
			if err != nil {
				return s.ByHand(ctx, err, "the folder that `reckon extension ~/reckon-extension` writes.")
			}
			s.Wait(ctx)
			return nil
		},
	})
}
