package config

import (
	"crypto/tls"
	"errors"
	"fmt"
)

// Listener is where a service answers, and the files of its certificate, if it serves TLS.
type Listener struct{ Address, TLSCert, TLSKey string }

// Listener is the connector's.
func (c *Config) Listener() Listener { return Listener{c.Listen, c.TLSCert, c.TLSKey} }

// Listener is the hosted agent's.
func (h *Hosted) Listener() Listener { return Listener{h.Listen, h.TLSCert, h.TLSKey} }

// Certificate reads the certificate and its key. It is nil without TLS.
func (l Listener) Certificate() (*tls.Certificate, error) {
	if l.TLSCert == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(l.TLSCert, l.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("tls_cert and tls_key must be a PEM certificate and its key: %w", err)
	}
	return &pair, nil
}

// CanBecome says why a running service cannot take next without a restart, or returns nil.
func (l Listener) CanBecome(next Listener) error {
	switch {
	case l.Address != next.Address:
		return errors.New("a change of listen needs a restart")
	case (l.TLSCert == "") != (next.TLSCert == ""):
		return errors.New("turning TLS on or off needs a restart")
	}
	return nil
}
