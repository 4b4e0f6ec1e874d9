package access

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
)

func TestKeyPatternsMatchWholeKeys(t *testing.T) {
	keys := []string{"acme", "acme-2", "eu-", "eu-a.b", "eu-axb", "EU-a", "not-eu-a"}
	for _, c := range []struct{ patterns, allowed []string }{
		{nil, []string{"acme"}},
		{[]string{"*"}, keys},
		{[]string{"eu-*"}, []string{"eu-", "eu-a.b", "eu-axb"}},
		{[]string{"eu-a.b", "*-2"}, []string{"acme-2", "eu-a.b"}},
		{[]string{"acme", "eu-|EU-a"}, []string{"acme"}},
	} {
		allowed := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
			return !Grant{Keys: c.patterns}.MayUseKey(config.Environment{ResolveKey: "acme"}, key)
		})
		require.Equal(t, c.allowed, allowed, c.patterns)
	}
}
