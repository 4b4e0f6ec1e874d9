package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

func TestAPeriodThatDiffersBetweenAReportsEnvironmentsIsRefused(t *testing.T) {
	var s Service
	s.Config = &config.Config{Environments: map[string]config.Environment{
		"eu": {Calendar: protocol.Calendar{FiscalYearStart: 4}}, "us": {Calendar: protocol.Calendar{WeekStart: "sunday"}},
	}}
	place := s.placing(protocol.Recipe{Environment: "eu", Environments: protocol.Sources{{Environment: "us"}}}, time.Now())
	for name, differs := range map[protocol.PeriodName]bool{"last_week": true, "last_fiscal_year": true, "last_fiscal_quarter": false, "last_month": false} {
		if _, err := place(protocol.Period{Name: name}); differs {
			require.ErrorContains(t, err, "eu and us start their weeks or fiscal years differently")
		} else {
			require.NoError(t, err)
		}
	}
}
