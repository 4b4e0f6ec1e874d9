package config

import "errors"

// Hosted is the checked configuration of `reckon agent`.
type Hosted struct {
	Listen  string
	TLSCert string
	TLSKey  string
	// BehindProxy allows plain HTTP off loopback, for a load balancer that ends TLS.
	BehindProxy bool
	Proxy       string
	CAFile      string
	// Agent is always a provider, never another hosted agent.
	Agent      Agent
	Connectors map[string]Connector
}

// Connector is one client of a hosted agent.
type Connector struct {
	Token string
	// Rate is the most requests that it may make in a minute.
	Rate int
}

// DefaultRate lets 500 people each ask a question of four requests in the same minute.
const DefaultRate = 2000

const minTokenLength = 16

// LoadHosted reads and checks a hosted agent's configuration.
func LoadHosted(path string) (*Hosted, error) {
	if path == "" {
		return nil, errors.New("a hosted agent has a configuration of its own. Name it with --config")
	}
	top, err := open(path)
	if err != nil {
		return nil, err
	}
	hosted := &Hosted{BehindProxy: top.flag("behind_proxy", false), Connectors: map[string]Connector{}}
	hosted.Listen, hosted.TLSCert, hosted.TLSKey = readListener(top, "127.0.0.1:7412", hosted.BehindProxy)
	hosted.Proxy, hosted.CAFile = readOutbound(top)

	agent := top.section("agent")
	if agent.has("url") {
		agent.reject("url", "cannot be used: a hosted agent calls a provider itself. For its address, use base_url")
	}
	hosted.Agent = *readAgent(agent)

	owners := map[string]string{}
	top.each("connectors", `Add [connectors.NAME] with token = "${NAME_TOKEN}"`, func(name string, t *table) {
		connector := Connector{Token: t.text("token"), Rate: t.count("rate", DefaultRate, 100_000)}
		t.require("token", "Make one with `openssl rand -hex 32`")
		if t.has("token") && len(connector.Token) < minTokenLength {
			t.reject("token", "must be at least %d characters. Make one with `openssl rand -hex 32`", minTokenLength)
		} else if owner, taken := owners[connector.Token]; taken && t.has("token") {
			t.reject("token", "is also the token of %s. Give each connector its own", owner)
		}
		owners[connector.Token] = name
		hosted.Connectors[name] = connector
	})
	if err := top.doc.finish(); err != nil {
		return nil, err
	}
	return hosted, nil
}
