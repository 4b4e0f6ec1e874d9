package report

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestARunsAddressAsksForThatRun(t *testing.T) {
	recipe := protocol.Recipe{
		Environment: "tenants", Key: "eu/acme", Environments: []protocol.Source{{Environment: "billing", Key: "b&1"}},
		Period: &protocol.Period{Name: protocol.PeriodLastMonth, From: "2025-03-01", To: "2025-03-31"},
		Parameters: []protocol.Parameter{
			{Name: "region", Value: "Nörd & <Süd> #1+"}, {Name: "key", Value: "k"}, {Name: "period"}, {Name: "utm_source", Value: "ad"},
		},
	}
	saved := protocol.Report{Summary: protocol.ReportSummary{ID: "abc"}, Recipe: recipe, Review: &protocol.Review{}}
	address, err := url.Parse(AddressOf(saved, protocol.ReportRun{Recipe: recipe}))
	require.NoError(t, err)
	require.Equal(t, "/r/abc", address.Path)
	request, err := ReadQuery(address.RawQuery + "&utm_source=mail")
	require.NoError(t, err)
	require.Equal(t, protocol.NewRun{
		Key: "eu/acme", Keys: map[string]string{"billing": "b&1"},
		Period: &protocol.Period{Name: protocol.PeriodCustom, From: "2025-03-01", To: "2025-03-31"},
		Values: map[string]string{"region": "Nörd & <Süd> #1+", "key": "k", "period": "", "utm_source": "ad"},
	}, request)
}
