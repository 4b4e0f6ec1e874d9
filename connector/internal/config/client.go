package config

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
)

// HTTPClient returns the client for requests to the model or hosted agent.
func (c *Config) HTTPClient() (*http.Client, error) { return newClient(c.Proxy, c.CAFile) }

// HTTPClient returns the client for requests to the model.
func (h *Hosted) HTTPClient() (*http.Client, error) { return newClient(h.Proxy, h.CAFile) }

// newClient sets no overall timeout, because a reply streams for as long as its context allows.
func newClient(proxy, caFile string) (*http.Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// The default of two would make a team open a connection for most requests.
	transport.MaxIdleConnsPerHost = 32
	if proxy != "" {
		address, err := url.Parse(proxy)
		if err != nil {
			return nil, errors.New("proxy is not a URL")
		}
		transport.Proxy = http.ProxyURL(address)
	}
	if caFile != "" {
		roots, err := rootsWith(caFile)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	// A redirect would carry the key's header to a server that it was not meant for.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, CheckRedirect: stay}, nil
}

// rootsWith adds a company's authority to the system's.
func rootsWith(caFile string) (*x509.CertPool, error) {
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	pem, err := readText(caFile, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("ca_file must hold PEM certificates: %w", err)
	}
	if !roots.AppendCertsFromPEM([]byte(pem)) {
		return nil, fmt.Errorf("ca_file %s holds no PEM certificate. It should start with -----BEGIN CERTIFICATE-----", caFile)
	}
	return roots, nil
}
