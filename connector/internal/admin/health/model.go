package health

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"time"

	"github.com/dustin/go-humanize"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/providers"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

// addTrust returns a check that is also a prerequisite of the service,
// which will not start with a bad ca_file.
func addTrust(p *plan, cfg *config.Config) *check {
	return p.add(check{code: "model.ca_file", probe: func(context.Context) finding {
		if _, err := cfg.HTTPClient(); cfg.Agent != nil && err != nil {
			return fail("ca_file cannot be used", "Point ca_file at your authority's certificate, in PEM form.").with(err)
		}
		return unneeded
	}})
}

func addModel(p *plan, cfg *config.Config, trust *check) {
	if cfg.Agent == nil {
		p.add(check{code: "model.reply", probe: func(context.Context) finding {
			return ok("no model is configured; typed steps and reports work without one")
		}})
		return
	}
	proxy := p.add(check{code: "model.proxy", ifSlow: proxyRemedy, probe: func(ctx context.Context) finding {
		return reachProxy(ctx, cfg.Proxy)
	}})
	reply := p.add(check{
		code: "model.reply", needs: []*check{trust, proxy}, limit: p.runTime() - time.Second,
		ifSlow: "Check any firewall on the way, and whether this network needs a proxy. A local model may only be loading: try again.",
		probe:  func(ctx context.Context) finding { return withModel(ctx, cfg, askModel) },
	})
	// The long message would hold up a team's server whenever someone opened the panel's Status.
	if p.discreet || p.quick || !providers.IsOwnServer(*cfg.Agent) {
		return
	}
	p.add(check{
		code: "model.window", needs: []*check{reply}, limit: windowTime, slowIsWarning: true,
		ifSlow: "The server reads slowly, so its context length was not measured. Make sure that it is 16,000 tokens or more.",
		probe: func(ctx context.Context) finding {
			found := withModel(ctx, cfg, measureWindow)
			if p.trial && found.status == protocol.CheckFailed {
				found.status = protocol.CheckWarning // the fault is the server's, and the configuration is worth keeping
			}
			return found
		},
	})
}

const windowTime = 30 * time.Second

const proxyRemedy = "Start the proxy, or correct or remove proxy in the configuration."

func reachProxy(ctx context.Context, proxy string) finding {
	address, err := url.Parse(proxy)
	if proxy == "" || err != nil {
		return unneeded
	}
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443", "socks5": "1080"}[address.Scheme])
	if err := knock(ctx, net.JoinHostPort(address.Hostname(), port)); err != nil {
		return fail("the proxy cannot be reached", proxyRemedy).with(err)
	}
	return ok("the proxy's port is open").with(address.Host)
}

func askModel(ctx context.Context, model agent.Agent) (finding, error) {
	return ok("%s answered", model.Name()), model.Check(ctx)
}

func measureWindow(ctx context.Context, asked agent.Agent) (finding, error) {
	model, direct := asked.(*agent.Model)
	if !direct {
		return unneeded, nil
	}
	tokens, err := model.CheckWindow(ctx)
	if tokens == 0 {
		return unneeded, err
	}
	return ok("the server read all of a message of %s tokens", humanize.Comma(tokens)), err
}

func withModel(ctx context.Context, cfg *config.Config, probe func(context.Context, agent.Agent) (finding, error)) finding {
	const remedy = "Check the [agent] section of the configuration."
	client, err := cfg.HTTPClient()
	if err != nil {
		return fail("the model cannot be called", remedy).with(err)
	}
	defer client.CloseIdleConnections()
	var found finding
	model, err := providers.New(*cfg.Agent, client)
	if err == nil {
		found, err = probe(ctx, model)
	}
	if problem, known := errors.AsType[*protocol.Problem](err); known {
		return failWith(problem.Message, remedy)
	} else if err != nil {
		return fail("the model cannot be called", remedy).with(err)
	}
	return found
}
