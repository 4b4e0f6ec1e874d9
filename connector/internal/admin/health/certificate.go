package health

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"time"

	"reckon/connector/internal/config"
)

// renewalNotice is shorter than the month ahead at which automatic renewals run.
const renewalNotice = 14 * 24 * time.Hour

// examineCertificate judges the one being served or, with no service, the one that it would start with.
func examineCertificate(cfg *config.Config, served *x509.Certificate) finding {
	if cfg.TLSCert == "" {
		return unneeded
	}
	pair, err := tls.LoadX509KeyPair(cfg.TLSCert, cfg.TLSKey)
	if err != nil {
		return fail("tls_cert and tls_key cannot be used", "Give a PEM certificate and its own key, and let the service's account read both.").with(err)
	}
	const renew = "Renew it, then run `reckon reload`."
	leaf, now := cmp.Or(served, pair.Leaf), time.Now()
	until := leaf.NotAfter.Format(time.DateOnly)
	switch {
	case now.After(leaf.NotAfter):
		return fail("the certificate expired on "+until, renew)
	case now.Before(leaf.NotBefore):
		return fail("the certificate is not valid yet", "Check this machine's clock.")
	case leaf.NotAfter.Sub(now) < renewalNotice:
		return warn("the certificate expires on "+until, renew)
	}
	return ok("the certificate is valid until %s", until)
}
