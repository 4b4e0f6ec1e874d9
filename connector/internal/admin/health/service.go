package health

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"reckon/connector/internal/admin/service"
	"reckon/connector/internal/config"
	"reckon/connector/internal/version"
	"reckon/protocol"
)

const (
	maxPageBytes = 1_000_000
	restart      = "Restart it: `reckon service stop`, then `reckon service start`."
	portRemedy   = "Stop that program, or change listen. If it is Reckon, hung or started with other TLS settings, restart it."
)

// connector is the running service, as seen through its routes that need no token.
type connector struct {
	cfg *config.Config
	// hello is /healthz, and stays empty unless Reckon answered.
	hello struct{ Service, Version string }
	// certificate is the one that it showed, if it serves TLS.
	certificate *x509.Certificate
	insider
}

// addService puts what would keep a service from starting ahead of the check that it is running.
func addService(p *plan, cfg *config.Config, trust *check, in insider) {
	c := &connector{cfg: cfg, insider: in}
	port := p.add(check{code: "service.port", probe: c.identify, ifSlow: portRemedy})
	certificate := p.add(check{code: "service.certificate", needs: []*check{port}, probe: func(context.Context) finding {
		return examineCertificate(cfg, c.certificate)
	}})
	storage := addStore(p, cfg, port, c.running)
	running := p.add(check{code: "service.running", needs: []*check{trust, certificate, port, storage}, probe: c.isRunning})
	same := p.add(check{code: "service.version", needs: []*check{running}, probe: c.isThisVersion})
	current := p.add(check{code: "service.config", needs: []*check{same}, probe: c.hasThisConfig, ifSlow: restart})
	ready := p.add(check{code: "store.write", needs: []*check{running}, probe: c.isReady, ifSlow: slowStore})
	c.addSchedules(p, current, ready)
	p.add(check{code: "browser.seen", needs: []*check{current, ready}, probe: func(ctx context.Context) finding {
		// The service may have another store than this configuration's.
		if len(c.changed) > 0 {
			return finding{status: protocol.CheckSkipped, detail: "needs service.config"}
		}
		return lastBrowser(ctx, cfg)
	}})
}

// AwaitService gives a service that was just started a few seconds to answer.
func AwaitService(ctx context.Context, cfg *config.Config) {
	ctx, cancel := context.WithTimeout(ctx, runTime)
	defer cancel()
	c := &connector{cfg: cfg}
	for c.identify(ctx); !c.running() && ctx.Err() == nil; c.identify(ctx) {
		time.Sleep(100 * time.Millisecond)
	}
}

func (c *connector) address() string {
	host, port, _ := net.SplitHostPort(c.cfg.Listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, port)
}

func (c *connector) get(ctx context.Context, path string) (status int, body []byte, err error) {
	scheme := "http://"
	if c.cfg.TLSCert != "" {
		scheme = "https://"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, scheme+c.address()+path, nil)
	if err != nil {
		return 0, nil, err
	}
	request.Host = "localhost"
	// The certificate is for the browsers' name of this machine, and nothing secret is sent.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	if response.TLS != nil && path == "/healthz" {
		c.certificate = response.TLS.PeerCertificates[0]
	}
	body, err = io.ReadAll(io.LimitReader(response.Body, maxPageBytes))
	return response.StatusCode, body, err
}

func (c *connector) running() bool { return c.hello.Service == "reckon" }

func (c *connector) identify(ctx context.Context) finding {
	ctx, cancel := context.WithTimeout(ctx, checkTime-time.Second)
	defer cancel()
	_, body, err := c.get(ctx, "/healthz")
	switch {
	case err == nil && json.Unmarshal(body, &c.hello) == nil && c.running():
		return ok("Reckon has %s", c.cfg.Listen)
	case isDialError(err):
		return ok("nothing has %s", c.cfg.Listen)
	case ctx.Err() != nil:
		return fail("a program has "+c.cfg.Listen+" and does not answer", portRemedy)
	}
	return fail("another program has "+c.cfg.Listen, portRemedy)
}

func (c *connector) isRunning(context.Context) finding {
	if c.running() {
		return ok("the connector is running")
	}
	return fail("the connector is not running", "Run `reckon service start`, or `reckon serve`. If it stops again, its log says why: "+service.Logs()+".")
}

func (c *connector) isThisVersion(context.Context) finding {
	if c.hello.Version != version.Version {
		return fail(fmt.Sprintf("the service is version %q, and this command is %q", c.hello.Version, version.Version), restart)
	}
	return ok("%s", version.Version)
}

func (c *connector) hasThisConfig(context.Context) finding {
	switch {
	case c.silence != nil:
		return warn("the service cannot be asked, so the databases and model were tested from the files",
			"Run this as the service's account, and let the service write to data_dir.").with(c.silence)
	case len(c.changed) > 0:
		return warn("a file has changed since the service read it", reload).with(strings.Join(c.changed, ", "))
	}
	return ok("the service has read every file as it is now")
}

func (c *connector) isReady(ctx context.Context) finding {
	status, body, err := c.get(ctx, "/readyz")
	if err != nil {
		return fail("the service stopped answering", restart).with(err)
	}
	if status == http.StatusOK {
		return ok("the store takes writes")
	}
	problem := protocol.Problem{Message: http.StatusText(status)}
	_ = json.Unmarshal(body, &problem) // The status stands in for a body that is no Problem.
	said := failWith(problem.Message, restart)
	return fail("the service is not ready", said.remedy+" The cause is in "+service.Logs()+".").with(said.detail)
}

func isDialError(err error) bool {
	network, _ := errors.AsType[*net.OpError](err)
	return network != nil && network.Op == "dial"
}
