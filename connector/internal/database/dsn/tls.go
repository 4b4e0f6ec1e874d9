package dsn

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// TLSMode is how much a connection demands of TLS. The names and meanings are libpq's.
type TLSMode string

// The modes, from weakest to strongest.
const (
	// TLSDisable never encrypts.
	TLSDisable TLSMode = "disable"
	// TLSPrefer encrypts if the server can, and trusts any certificate.
	TLSPrefer TLSMode = "prefer"
	// TLSRequire always encrypts, and trusts any certificate.
	TLSRequire TLSMode = "require"
	// TLSVerifyCA also checks who signed the certificate.
	TLSVerifyCA TLSMode = "verify-ca"
	// TLSVerifyFull also checks that the certificate names the host.
	TLSVerifyFull TLSMode = "verify-full"
)

// Verifies says whether the mode proves who the server is.
func (m TLSMode) Verifies() bool { return m == TLSVerifyCA || m == TLSVerifyFull }

// ProvesServer is stricter than Verifies: anyone can have a certificate from a public authority, for a name of their own.
func (t Target) ProvesServer() bool {
	return t.TLS == TLSVerifyFull || t.TLS == TLSVerifyCA && t.CAFile != ""
}

// TLSConfig reads the target's certificate files. It is nil for TLSDisable.
func (t Target) TLSConfig() (*tls.Config, error) {
	if t.TLS == TLSDisable {
		return nil, nil
	}
	config := &tls.Config{ServerName: t.Host, InsecureSkipVerify: t.TLS != TLSVerifyFull, MinVersion: t.MinTLS, MaxVersion: t.MaxTLS}
	if t.MinTLS != 0 && t.MinTLS < tls.VersionTLS12 {
		// A server that old may have only the ciphers that crypto/tls no longer offers.
		for _, suite := range append(tls.CipherSuites(), tls.InsecureCipherSuites()...) {
			if strings.Contains(suite.Name, "_AES_") || !suite.Insecure {
				config.CipherSuites = append(config.CipherSuites, suite.ID)
			}
		}
	}
	if t.CAFile != "" {
		pem, err := os.ReadFile(t.CAFile)
		if err != nil {
			return nil, fmt.Errorf("cannot read the database's CA file: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("the CA file %s holds no PEM certificate", t.CAFile)
		}
	}
	if t.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(t.CertFile, t.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot load the client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if t.TLS == TLSVerifyCA {
		config.VerifyConnection = func(state tls.ConnectionState) error {
			return verifyIssuer(state.PeerCertificates, config.RootCAs)
		}
	}
	return config, nil
}

// verifyIssuer is the standard check without the host name, which crypto/tls has no switch for.
func verifyIssuer(chain []*x509.Certificate, roots *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}

// tlsModes holds each driver's spelling of a mode, folded.
var tlsModes = map[string]TLSMode{
	"disable": TLSDisable, "disabled": TLSDisable, "none": TLSDisable, "false": TLSDisable, "0": TLSDisable,
	"prefer": TLSPrefer, "preferred": TLSPrefer, "allow": TLSPrefer,
	"require": TLSRequire, "required": TLSRequire, "skipverify": TLSRequire, "noverify": TLSRequire, "trust": TLSRequire,
	"verifyca":   TLSVerifyCA,
	"verifyfull": TLSVerifyFull, "verifyidentity": TLSVerifyFull, "true": TLSVerifyFull, "1": TLSVerifyFull,
	// Prisma's sslaccept, and the ssl of Node's drivers.
	"strict": TLSVerifyFull, "acceptinvalidcerts": TLSRequire,
	`{"rejectunauthorized":true}`: TLSVerifyFull, `{"rejectunauthorized":false}`: TLSRequire,
}

// tlsMode settles the several ways in which drivers ask for TLS, never on less than was asked for. It is empty if nothing asks.
func (s settings) tlsMode(hasCA bool, configured TLSMode) (TLSMode, error) {
	mode := configured
	switch spelled := cmp.Or(s[keyTLSMode], s[keyTLSSwitch], s[keyAcceptCertificate]); {
	case spelled != "":
		if mode = tlsModes[fold(spelled)]; mode == "" {
			return "", errors.New("the TLS mode is not known; set sslmode to disable, prefer, require, verify-ca or verify-full")
		}
	case s.is(keyUseTLS, "false"):
		mode = TLSDisable
	case s[keyCAFile] != "", hasCA && configured == "":
		mode = TLSVerifyFull
	case s.isOn(keyUseTLS) && !mode.Verifies():
		mode = TLSRequire
	}
	if s.isOn(keyRequireTLS) && !mode.Verifies() {
		mode = TLSRequire
	}
	switch {
	case s.is(keyChannelBinding, "require"):
		// The driver has no channel binding. A full check stops the same attack.
		return TLSVerifyFull, nil
	case mode != TLSDisable && (s.isOn(keyVerifyName) || s.is(keyAcceptCertificate, "strict")):
		return TLSVerifyFull, nil
	case mode == TLSRequire && hasCA,
		s.isOn(keyVerifyIssuer) && mode != TLSDisable && !mode.Verifies():
		return TLSVerifyCA, nil
	}
	return mode, nil
}

var tlsVersions = map[string]uint16{
	"tlsv1": tls.VersionTLS10, "tlsv1.0": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
}

// handshake fills in how TLS starts, and in which versions.
func (s settings) handshake(t *Target) error {
	t.DirectTLS = s.is(keyNegotiation, "direct")
	switch {
	case s.is(keyGSS, "require"):
		return errors.New("gssencmode=require cannot be met, since Reckon has no Kerberos; use sslmode=verify-full")
	case !t.DirectTLS && s[keyNegotiation] != "" && !s.is(keyNegotiation, t.Engine):
		return fmt.Errorf("sslnegotiation must be %s or direct", t.Engine)
	case t.DirectTLS && (t.TLS == TLSDisable || t.TLS == TLSPrefer):
		return errors.New("sslnegotiation=direct needs sslmode=require, verify-ca or verify-full")
	}
	for _, key := range []key{keyTLSVersions, keyMinTLS, keyMaxTLS} {
		if s[key] == "" {
			continue
		}
		var versions []uint16
		for name := range strings.SplitSeq(s[key], ",") {
			versions = append(versions, tlsVersions[fold(name)])
		}
		if slices.Contains(versions, 0) {
			return errors.New("the TLS version is not known; write TLSv1, TLSv1.1, TLSv1.2 or TLSv1.3")
		}
		if key != keyMaxTLS {
			t.MinTLS = slices.Min(versions)
		}
		if key != keyMinTLS {
			t.MaxTLS = slices.Max(versions)
		}
	}
	return nil
}
