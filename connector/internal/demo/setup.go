package demo

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"reckon/connector/internal/agent/providers"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/definition"
	"reckon/connector/internal/demo/reports"
	"reckon/connector/internal/demo/shop"
)

// The config is a real file, so that commands such as `reckon audit` work on a running demo.
const configText = `listen   = %q
data_dir = "data"

[environments.shop]
connection = "sqlite:shop.db"
currency = "USD"
notes      = %q
`

// newShop generates the shop in folder, and returns a configuration for it with no agent.
func newShop(ctx context.Context, folder, listen string) (*config.Config, error) {
	if err := shop.Create(ctx, filepath.Join(folder, "shop.db"), time.Now()); err != nil {
		return nil, err
	}
	path := filepath.Join(folder, "reckon.toml")
	if err := os.WriteFile(path, fmt.Appendf(nil, configText, listen, shop.Notes), 0o600); err != nil {
		return nil, err
	}
	return config.Load(path)
}

// define imports a file of definitions into a connector that was opened on the shop.
func define(ctx context.Context, connector *app.App, file string) error {
	request := definition.Import{Path: "definitions.toml", Operator: visitor.User, Environment: "shop"}
	_, err := connector.Definitions.Import(ctx, strings.NewReader(file), request)
	return err
}

// open fills the demo's folder and opens a connector on it.
func (d *demo) open(ctx context.Context, folder string, listen net.Addr) (*app.App, error) {
	cfg, err := newShop(ctx, folder, listen.String())
	if err != nil {
		return nil, err
	}
	cfg.Agent = providers.FromEnvironment()
	if d.app, err = app.Open(ctx, cfg, d.Log); err != nil {
		return nil, err
	}
	d.app.Example = workedExample()
	if err := define(ctx, d.app, shop.Definitions); err != nil {
		return nil, errors.Join(err, d.app.Close())
	}
	if err := reports.Install(ctx, d.app.Reports, visitor); err != nil {
		return nil, errors.Join(err, d.app.Close())
	}
	d.statement = filepath.Join(folder, shop.StatementName)
	if err := shop.WriteStatement(ctx, filepath.Join(folder, "shop.db"), d.statement); err != nil {
		return nil, errors.Join(err, d.app.Close())
	}
	d.introduce()
	return d.app, nil
}

func (d *demo) introduce() {
	model := "none. To ask your own questions, set ANTHROPIC_API_KEY or OPENAI_API_KEY and start again."
	if agent := d.app.Config.Agent; agent != nil {
		model = fmt.Sprintf("%s, with the %s key from the environment", agent.Model, agent.Provider)
	}
	fmt.Fprintf(d.Out, "Database   a generated shop with %d orders\nStatement  %s\nConnector  http://%s\nConfig     %s\nModel      %s\n\n",
		shop.Orders, d.statement, d.app.Config.Listen, d.app.Config.Path, model)
}
