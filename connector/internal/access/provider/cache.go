package provider

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"reckon/connector/internal/config"
)

// keptFor bounds how long a key that the provider has withdrawn is still believed.
const keptFor = 10 * time.Minute

// Cache keeps the latest discovery. Its zero value is ready.
type Cache struct {
	latest  atomic.Pointer[discovery]
	flights singleflight.Group
}

type discovery struct {
	*Provider
	route string
	at    time.Time
}

// Get returns the config's provider.
func (c *Cache) Get(ctx context.Context, cfg *config.Config) (*Provider, error) {
	route := fmt.Sprintln(cfg.SSO.Issuer, cfg.SSO.Direct, cfg.Proxy, cfg.CAFile, cfg.Files[cfg.CAFile])
	if latest := c.latest.Load(); latest != nil && latest.route == route && time.Since(latest.at) < keptFor {
		return latest.Provider, nil
	}
	found, err, _ := c.flights.Do(route, func() (any, error) {
		found, err := Discover(context.WithoutCancel(ctx), cfg)
		if err == nil {
			c.latest.Store(&discovery{found, route, time.Now()})
		}
		return found, err
	})
	return found.(*Provider), err
}
