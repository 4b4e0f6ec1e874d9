package access

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

var catalogs = map[string]config.Environment{
	"live": {Name: "live", Resolver: "r.js", ResolveKey: "demo"}, "archive": {Name: "archive", Resolver: "r.js", ResolveKey: "old"},
}

func TestGroupsDoNotLendEachOtherKeysOrCuration(t *testing.T) {
	grant := grantOf("u",
		store.Scope{Environments: []string{"live"}, Keys: []string{"eu-*"}},
		store.Scope{Environments: []string{"archive"}, Keys: []string{"*"}, Curator: true},
		store.Scope{Environments: []string{"live"}})
	require.Equal(t, []string{"eu-*", "demo"}, grant.KeysIn(catalogs["live"]))
	require.True(t, grant.MayUseKey(catalogs["archive"], "us-1"))
	require.False(t, grant.MayUseKey(catalogs["live"], "us-1"))
	require.True(t, grant.MayCurate("archive"))
	require.False(t, grant.MayCurate("live"))
	require.False(t, grant.MayUse("payroll"))
}

func TestSeveralScopesGiveExactlyWhatOneOfThemDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	some := func(all ...string) []string {
		return slices.DeleteFunc(all, func(string) bool { return random.IntN(3) > 0 })
	}
	anyScope := func() store.Scope {
		return store.Scope{Environments: some("live", "archive"), Keys: some("eu-*", "*-1", "us-2", "*"), Curator: random.IntN(4) == 0}
	}
	// answers are to every question that these scopes could differ on.
	answers := func(grant Grant) (all []bool) {
		for _, name := range []string{"live", "archive"} {
			all = append(all, grant.MayUse(name), grant.MayCurate(name))
			for _, key := range []string{"demo", "old", "eu-1", "eu-2", "us-1", "us-2", "us-3"} {
				all = append(all, grant.MayUseKey(catalogs[name], key))
			}
		}
		return all
	}
	for range 200 {
		a, b := anyScope(), anyScope()
		one, other, both := answers(grantOf("u", a)), answers(grantOf("u", b)), answers(grantOf("u", a, b))
		exceeds := false
		for i := range both {
			require.Equal(t, one[i] || other[i], both[i], "%+v and %+v", a, b)
			exceeds = exceeds || one[i] && !other[i]
		}
		require.Equal(t, exceeds, grantOf("u", a).Exceeds(grantOf("u", b), catalogs), "%+v and %+v", a, b)
	}
}

func TestAReadersGroupCountsOnlyOnThePages(t *testing.T) {
	catalog := config.Environment{Name: "tenants"}
	who := Identity{Grant: grantOf("first",
		store.Scope{Environments: []string{"shop", "tenants"}, Keys: []string{"*"}, Reader: true},
		store.Scope{Environments: []string{"tenants"}, Keys: []string{"eu-*"}})}
	require.False(t, who.OnlyReads() || who.MayUse("shop") || who.MayUseKey(catalog, "us-crane"))
	require.True(t, who.MayUseKey(catalog, "eu-acme"))

	reading, err := who.Reading().Recheck(t.Context())
	require.NoError(t, err)
	require.True(t, reading.IsReading() && reading.MayUse("shop") && reading.MayUseKey(catalog, "us-crane"))
	require.False(t, reading.MayUse("payroll"))
}

func TestAPatternMatchesAsItsRegularExpressionDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(letters string) (made string) {
		for range random.IntN(6) {
			made += string(letters[random.IntN(len(letters))])
		}
		return made
	}
	for range 5000 {
		pattern, key := text("ab*"), text("ab")
		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*") + "$").MatchString(key)
		require.Equal(t, want, Matches([]string{pattern}, key), "%q on %q", pattern, key)
	}
}
