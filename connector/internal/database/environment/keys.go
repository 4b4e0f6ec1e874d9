package environment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reckon/connector/internal/database/resolver"
	"reckon/connector/internal/database/sentence"
	"reckon/protocol"
)

// Keys runs a catalog's tenants script, and returns each key once, in order. Nothing is kept, so a new tenant is never missed.
func (r *Registry) Keys(ctx context.Context, name string) ([]string, error) {
	keys, err := r.keys(ctx, name)
	return keys, sentence.Of(err)
}

func (r *Registry) keys(ctx context.Context, name string) ([]string, error) {
	catalog, err := r.OwnTarget(name)
	if err != nil {
		return nil, err
	}
	free, err := r.takeResolver(ctx)
	if err != nil {
		return nil, err
	}
	defer free()
	script := resolver.Resolver{Path: r.environments[name].Tenants, Timeout: r.resolverTimeout, Catalog: r.catalogDatabase(catalog)}
	keys, err := script.List(shared(ctx))
	for i, key := range keys {
		// The key is not quoted, since the script may have returned any column of the catalog.
		if checkKey(key) != nil || key == "" || key != strings.TrimSpace(key) || strings.Contains(key, "://") {
			return nil, fmt.Errorf("item %d from the tenants script is no key; each must be a name of one line, with no space around it", i+1)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), err
}

func (r *Registry) takeResolver(ctx context.Context) (free func(), _ error) {
	waiting, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	if r.resolvers.Acquire(waiting, 1) != nil {
		return nil, errors.New("too many tenants are being looked up at once; try again in a moment")
	}
	return func() { r.resolvers.Release(1) }, nil
}

func checkKey(key string) error {
	switch {
	case key == protocol.EveryTenant:
		return errors.New("the key * stands for every tenant, and this needs just one; choose it")
	case len(key) > MaxKeyBytes || !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl):
		return fmt.Errorf("a tenant key is one line of text, of at most %d bytes", MaxKeyBytes)
	}
	return nil
}
