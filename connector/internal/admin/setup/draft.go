// Package setup turns the answers to `reckon init` into a configuration.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/protocol"
)

// Answers are what the person gave. Those left empty keep their defaults.
type Answers struct {
	Environment, Connection, Privacy, Timezone, Currency string
	Provider, Model, BaseURL, APIKey, API                string
	Listen, TLSCert, TLSKey, Proxy, CAFile               string
	// SSLMode and DatabaseCAFile are the environment's sslmode and ca_file.
	SSLMode, DatabaseCAFile string
	// Headers are each "Name: value".
	Headers []string
}

// Draft is a configuration that has not been saved.
type Draft struct {
	// Target is the database that it connects to.
	Target          dsn.Target
	path            string
	config, secrets strings.Builder
	err             error
}

// NewDraft composes the configuration for path. Secrets go in an env file beside it.
func NewDraft(path string, a Answers) (*Draft, error) {
	if err := config.CheckName(a.Environment); err != nil {
		return nil, fmt.Errorf("the environment's name cannot be used: %w", err)
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	d := &Draft{path: path}
	if d.Target, err = engines.Parse(a.Connection, dsn.Options{Dir: here, CAFile: a.DatabaseCAFile, TLS: dsn.TLSMode(a.SSLMode)}); err != nil {
		return nil, err
	}
	d.secrets.WriteString("# Reckon's secrets. Each value is taken exactly as written between its quotes.\n")
	d.config.WriteString("# After a change, run `reckon reload` and `reckon health`.\n")
	d.set("listen", a.Listen)
	d.setPath("tls_cert", a.TLSCert)
	d.setPath("tls_key", a.TLSKey)
	d.set("data_dir", dataDir(path))
	d.set("env_file", filepath.Base(envPath(path)))
	d.setSecret("proxy", "RECKON_PROXY", a.Proxy)
	d.setPath("ca_file", a.CAFile)
	// A provider's key in the environment is only for that provider's own address.
	if a.APIKey == "" && a.BaseURL == "" {
		a.APIKey = os.Getenv(strings.ToUpper(a.Provider) + "_API_KEY")
	}
	if a.Provider != noProvider && (a.Provider+a.Model+a.BaseURL+a.APIKey+a.API != "" || len(a.Headers) > 0) {
		d.config.WriteString("\n[agent]\n")
		d.set("provider", a.Provider)
		d.set("model", a.Model)
		d.set("base_url", a.BaseURL)
		d.setSecret("api_key", "RECKON_API_KEY", a.APIKey)
		d.set("api", a.API)
		d.setHeaders(a.Headers)
	}
	fmt.Fprintf(&d.config, "\n[environments.%q]\n", a.Environment)
	if d.Target.IsFile() {
		d.set("connection", d.Target.String())
	} else {
		d.setSecret("connection", "RECKON_CONNECTION", a.Connection)
	}
	if d.Target.TLSAssumed {
		a.SSLMode = string(d.Target.TLS)
	}
	d.set("sslmode", a.SSLMode)
	d.setPath("ca_file", a.DatabaseCAFile)
	d.set("privacy", cmp.Or(a.Privacy, string(protocol.PrivacySummaries)))
	d.set("timezone", cmp.Or(a.Timezone, "UTC"))
	d.set("currency", currencyCode(a.Currency))
	d.config.WriteString("# private_columns = ['@personal', 'diagnosis']  # kept from the model, as secrets are; '@personal' is the default\n")
	d.config.WriteString("# notes = 'What the model should know, such as: amounts are in pence.'\n")
	return d, d.err
}

func envPath(path string) string { return strings.TrimSuffix(path, ".toml") + ".env" }

func dataDir(path string) string {
	if path == "/etc/reckon/reckon.toml" {
		return "/var/lib/reckon"
	}
	return "data"
}

func (d *Draft) write(key, template string) {
	d.err = errors.Join(d.err, toml.NewEncoder(&d.config).Encode(map[string]string{key: template}))
}

func (d *Draft) set(key, value string) {
	if value != "" {
		d.write(key, strings.ReplaceAll(value, "${", "$${"))
	}
}

func (d *Draft) setPath(key, path string) {
	if path != "" {
		absolute, err := filepath.Abs(path)
		d.err = errors.Join(d.err, err)
		d.set(key, absolute)
	}
}

func (d *Draft) setHeaders(headers []string) {
	if len(headers) > 0 {
		d.config.WriteString("\n[agent.headers]\n")
	}
	for i, header := range headers {
		name, value, _ := strings.Cut(header, ":")
		if strings.TrimSpace(value) == "" {
			d.err = errors.Join(d.err, errors.New("a header is a name, a colon and a value, as in --header 'api-key: KEY'"))
			continue
		}
		d.setSecret(strings.TrimSpace(name), fmt.Sprint("RECKON_HEADER_", i+1), value)
	}
}

func (d *Draft) setSecret(key, variable, value string) {
	if value = strings.TrimSpace(value); strings.ContainsAny(value, "\r\n") {
		d.err = errors.Join(d.err, fmt.Errorf("the %s has a line break in it. Give it on one line", key))
	} else if value != "" {
		d.write(key, "${"+variable+"}")
		fmt.Fprintf(&d.secrets, "%s='%s'\n", variable, value)
	}
}
