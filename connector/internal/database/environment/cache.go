package environment

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"reckon/connector/internal/database/dsn"
	"reckon/protocol"
)

const (
	// cacheLife is how long a tenant that was moved or removed may still be found.
	cacheLife = time.Minute
	// maxCached has room for all that one query may run on, and as many others.
	maxCached = 2 * protocol.MaxTenants
)

// cache remembers resolved tenants, and never a failure.
type cache struct {
	flights singleflight.Group
	// entries expire when read, because the library's expiring cache has a goroutine that never ends.
	entries *lru.Cache[tenant, entry]
}

type entry struct {
	place   Place
	expires time.Time
}

func newCache() *cache {
	entries, _ := lru.New[tenant, entry](maxCached) // It fails only for a size below 1.
	return &cache{entries: entries}
}

// get resolves once for all who ask meanwhile. One of them leaving does not fail the rest.
func (c *cache) get(ctx context.Context, t tenant, resolve func(context.Context) (Place, error)) (Place, error) {
	if found, _ := c.entries.Get(t); time.Now().Before(found.expires) {
		return found.place, nil
	}
	flight := c.flights.DoChan(t.environment+"\x00"+t.key, func() (any, error) {
		place, err := resolve(shared(ctx))
		if err == nil {
			c.store(t, place)
		}
		return place, err
	})
	select {
	case result := <-flight:
		return result.Val.(Place), result.Err
	case <-ctx.Done():
		return Place{}, ctx.Err()
	}
}

func (c *cache) store(t tenant, place Place) {
	c.entries.Add(t, entry{place: place, expires: time.Now().Add(cacheLife)})
}

// forget drops a target that failed, unless another caller has already replaced it.
func (c *cache) forget(t tenant, stale dsn.Target) {
	if found, _ := c.entries.Peek(t); found.place.Target == stale {
		c.entries.Remove(t)
	}
}
