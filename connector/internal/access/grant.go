package access

import (
	"slices"
	"strings"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

// Grant names a user and what they may use. No Environments means all of them.
// Keys are patterns in which * is any text; none means only each catalog's default key.
type Grant struct {
	User         string
	Environments []string
	Keys         []string
	// Curator may share definitions with everyone.
	Curator bool
	// Reader gives nothing, except through Identity.Reading. So code that knows nothing of readers lets none in.
	Reader bool
	// others are further groups or pairings. Each is asked apart, so one's keys never reach another's environments.
	others []store.Scope
	// reading is set on the readers' pages, and in the runs that they start.
	reading bool
}

// grantOf needs at least one scope.
func grantOf(user string, scopes ...store.Scope) Grant {
	return Grant{user, scopes[0].Environments, scopes[0].Keys, scopes[0].Curator, scopes[0].Reader, scopes[1:], false}
}

func (g Grant) scope() store.Scope {
	return store.Scope{Environments: g.Environments, Keys: g.Keys, Curator: g.Curator, Reader: g.Reader}
}

func (g Grant) scopesIn(environment string) []store.Scope {
	return slices.DeleteFunc(append([]store.Scope{g.scope()}, g.others...), func(scope store.Scope) bool {
		return scope.Reader && !g.reading || len(scope.Environments) > 0 && !slices.Contains(scope.Environments, environment)
	})
}

// OnlyReads says that the grant opens the readers' pages and nothing else.
func (g Grant) OnlyReads() bool { return g.Reader && onlyRead(g.others) }

func onlyRead(scopes []store.Scope) bool {
	return !slices.ContainsFunc(scopes, func(scope store.Scope) bool { return !scope.Reader })
}

// IsReading says that the grant came from Identity.Reading, and so may do nothing but run a shared report.
func (g Grant) IsReading() bool { return g.reading }

// MayUse says whether the grant covers an environment.
func (g Grant) MayUse(environment string) bool { return len(g.scopesIn(environment)) > 0 }

// MayCurate says whether the grant lets its user share an environment's definitions.
func (g Grant) MayCurate(environment string) bool {
	return slices.ContainsFunc(g.scopesIn(environment), func(scope store.Scope) bool { return scope.Curator })
}

// KeysIn lists the keys and patterns that the grant covers in a catalog, for people to read.
func (g Grant) KeysIn(catalog config.Environment) (keys []string) {
	for _, scope := range g.scopesIn(catalog.Name) {
		if len(scope.Keys) == 0 {
			scope.Keys = []string{catalog.ResolveKey}
		}
		for _, key := range scope.Keys {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// MayUseKey says whether the grant covers a tenant key of a catalog.
func (g Grant) MayUseKey(catalog config.Environment, key string) bool {
	return slices.ContainsFunc(g.scopesIn(catalog.Name), func(scope store.Scope) bool {
		if len(scope.Keys) == 0 {
			return key == catalog.ResolveKey
		}
		return Matches(scope.Keys, key)
	})
}

// MayUseKeys says whether the grant covers each of some keys or patterns.
// Only a * matches a *, so a pattern that is covered as a key is covered whole.
func (g Grant) MayUseKeys(catalog config.Environment, keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !g.MayUseKey(catalog, key) })
}

// Matches says whether a key fits any of some patterns, in which * is any text.
func Matches(patterns []string, key string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, key) })
}

func matches(pattern, key string) bool {
	first, pattern, isOpen := strings.Cut(pattern, "*")
	key, fits := strings.CutPrefix(key, first)
	if !isOpen {
		return fits && key == ""
	}
	for fits {
		var middle string
		if middle, pattern, isOpen = strings.Cut(pattern, "*"); !isOpen {
			return strings.HasSuffix(key, middle)
		}
		_, key, fits = strings.Cut(key, middle)
	}
	return false
}

// Exceeds says whether the grant gives anything in these environments that another does not.
func (g Grant) Exceeds(other Grant, environments map[string]config.Environment) bool {
	working := g.exceeds(other, environments)
	g.reading, other.reading = true, true
	return working || g.exceeds(other, environments)
}

func (g Grant) exceeds(other Grant, environments map[string]config.Environment) bool {
	for name, environment := range environments {
		if g.MayUse(name) && !other.MayUse(name) || g.MayCurate(name) && !other.MayCurate(name) {
			return true
		}
		if environment.Resolver != "" && !other.MayUseKeys(environment, g.KeysIn(environment)) {
			return true
		}
	}
	return false
}
