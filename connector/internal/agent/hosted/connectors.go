package hosted

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"reckon/connector/internal/config"
)

// connector is a client that may call.
type connector struct {
	name string
	// Comparing digests hides the token's length as well as its content.
	digest  [sha256.Size]byte
	limiter *rate.Limiter
}

type connectors []*connector

// newConnectors carries over what each of those before has spent, unless its rate has changed.
func newConnectors(configured map[string]config.Connector, before connectors) (all connectors) {
	for name, c := range configured {
		limiter := rate.NewLimiter(rate.Limit(c.Rate)/60, c.Rate)
		if at := slices.IndexFunc(before, func(old *connector) bool { return old.name == name && old.limiter.Burst() == c.Rate }); at >= 0 {
			limiter = before[at].limiter
		}
		all = append(all, &connector{name, sha256.Sum256([]byte(c.Token)), limiter})
	}
	return all
}

// identify takes the same time whichever token matches, or none.
func (all connectors) identify(r *http.Request) (found *connector) {
	token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	digest := sha256.Sum256([]byte(token))
	for _, c := range all {
		if subtle.ConstantTimeCompare(digest[:], c.digest[:]) == 1 && isBearer {
			found = c
		}
	}
	return found
}

// spend counts a request, or returns how long the connector must wait to make one.
func (c *connector) spend() time.Duration {
	now := time.Now()
	if c.limiter.AllowN(now, 1) {
		return 0
	}
	seconds := (1 - c.limiter.TokensAt(now)) / float64(c.limiter.Limit())
	return time.Duration(max(seconds, 0)+1) * time.Second
}
