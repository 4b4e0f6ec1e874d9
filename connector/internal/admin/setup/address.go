package setup

import (
	"crypto/tls"
	"net"
	"strings"

	"reckon/connector/internal/config"
)

// Address is what to type in the side panel. With TLS, that is a name in the certificate.
func Address(cfg *config.Config) string {
	if cfg.TLSCert == "" {
		return "http://" + cfg.Listen
	}
	host, port, _ := net.SplitHostPort(cfg.Listen)
	if pair, err := tls.LoadX509KeyPair(cfg.TLSCert, cfg.TLSKey); err == nil && len(pair.Leaf.DNSNames) > 0 {
		host = strings.Replace(pair.Leaf.DNSNames[0], "*", "HOST", 1)
	}
	return "https://" + net.JoinHostPort(host, port)
}
