package protocol

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// Period is a run of whole days. It may be written as its name alone, or as its first and last day alone.
type Period struct {
	Name PeriodName `json:"name"`
	// From and To are its first and last day. A named period has them once it has been placed.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// AsOf is the day on which it was placed, if it was still running then.
	AsOf string `json:"as_of,omitempty"`
}

// Calendar is where an environment's weeks and fiscal years start.
type Calendar struct {
	// WeekStart is a day's name, such as sunday. It is absent for Monday.
	WeekStart string `json:"week_start,omitempty"`
	// FiscalYearStart is a month, from 2 to 12. It is absent for January.
	FiscalYearStart int `json:"fiscal_year_start,omitempty"`
}

// FirstDay starts a week.
func (c Calendar) FirstDay() time.Weekday {
	for day := range time.Weekday(7) {
		if strings.EqualFold(day.String(), c.WeekStart) {
			return day
		}
	}
	return time.Monday
}

// FirstMonth starts a fiscal year.
func (c Calendar) FirstMonth() time.Month { return time.Month(max(1, c.FiscalYearStart)) }

// PeriodName places a period relative to today in the environment's zone.
type PeriodName string

// Weeks and fiscal periods follow its Calendar. The last so many days end yesterday, and the last 12 months with last month.
const (
	PeriodToday        PeriodName = "today"
	PeriodYesterday    PeriodName = "yesterday"
	PeriodLast7Days    PeriodName = "last_7_days"
	PeriodLast30Days   PeriodName = "last_30_days"
	PeriodLast90Days   PeriodName = "last_90_days"
	PeriodThisWeek     PeriodName = "this_week"
	PeriodLastWeek     PeriodName = "last_week"
	PeriodThisMonth    PeriodName = "this_month"
	PeriodLastMonth    PeriodName = "last_month"
	PeriodThisQuarter  PeriodName = "this_quarter"
	PeriodLastQuarter  PeriodName = "last_quarter"
	PeriodThisYear     PeriodName = "this_year"
	PeriodLastYear     PeriodName = "last_year"
	PeriodLast12Months PeriodName = "last_12_months"

	PeriodThisFiscalQuarter PeriodName = "this_fiscal_quarter"
	PeriodLastFiscalQuarter PeriodName = "last_fiscal_quarter"
	PeriodThisFiscalYear    PeriodName = "this_fiscal_year"
	PeriodLastFiscalYear    PeriodName = "last_fiscal_year"

	PeriodCustom PeriodName = "custom"
)

// NamedPeriods are all but PeriodCustom, in the order of a list.
var NamedPeriods = []PeriodName{
	PeriodToday, PeriodYesterday, PeriodLast7Days, PeriodLast30Days, PeriodLast90Days,
	PeriodThisWeek, PeriodLastWeek, PeriodThisMonth, PeriodLastMonth, PeriodThisQuarter, PeriodLastQuarter,
	PeriodThisYear, PeriodLastYear, PeriodLast12Months,
	PeriodThisFiscalQuarter, PeriodLastFiscalQuarter, PeriodThisFiscalYear, PeriodLastFiscalYear,
}

// IsFiscal says that it follows the fiscal year.
func (n PeriodName) IsFiscal() bool { return strings.Contains(string(n), "_fiscal_") }

// PeriodWords fill {{period}} and {{previous_period}}, as in "March 2025" and "February 2025".
type PeriodWords struct {
	Period   string `json:"period"`
	Previous string `json:"previous"`
}

// UnmarshalJSON takes each way of writing a period.
func (p *Period) UnmarshalJSON(text []byte) error {
	if *p = (Period{}); json.Unmarshal(text, &p.Name) == nil {
		return nil
	}
	type fields Period
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if decoder.Decode((*fields)(p)) != nil {
		return Problemf(ProblemInvalid, `Write a period as "last_month", or as {"from": "2025-03-01", "to": "2025-03-31"}.`)
	}
	if p.Name == "" {
		p.Name = PeriodCustom
	}
	return nil
}

// offeredAs is the two ways in which an agent writes one.
func (*Period) offeredAs() []*jsonschema.Schema {
	day := func(description string) *jsonschema.Schema {
		return &jsonschema.Schema{Type: "string", Description: description}
	}
	return []*jsonschema.Schema{
		{Type: "string", Enum: enumOf(NamedPeriods...)},
		{Type: "object", Required: []string{"from", "to"}, Properties: map[string]*jsonschema.Schema{
			"from": day("The first day, as 2025-03-01."), "to": day("The last day."),
		}},
	}
}
