package protocol

import (
	"fmt"
	"regexp"
)

// Format says how a value is shown, in a reference, a table or a chart. It never changes the value.
type Format string

var formatPattern = regexp.MustCompile(`^(?:(?:number|percent|change)(?::(?:1?\d|20))?|money(?::[A-Z]{3})?|duration|date|datetime|month)$`)

// Check refuses what is not a format. An argument that is left out is empty, and passes.
func (f Format) Check() error {
	if f == "" || formatPattern.MatchString(string(f)) {
		return nil
	}
	return fmt.Errorf("%.80q is not a format; use percent, change, number, number:2, money, money:USD, duration, date, datetime or month", f)
}

// Conventions are what formats need to know of an environment.
type Conventions struct {
	// Timezone is an IANA name.
	Timezone string `json:"timezone,omitempty"`
	// Currency is the ISO 4217 code that a bare `money` stands for, if the environment has one.
	Currency string `json:"currency,omitempty"`
	// Locale says how numbers and dates are written, as in de-DE. It is absent for en-US.
	Locale   string   `json:"locale,omitempty"`
	Calendar Calendar `json:"calendar,omitzero"`
}

// StepConventions say how a step's figures read. They follow from what the step could read, and never change.
type StepConventions struct {
	// Timezone is the zone in which its instants are shown.
	Timezone string `json:"timezone"`
	// Currency is absent if the step could read amounts in several.
	Currency string `json:"currency,omitempty"`
	// Locale is that of the first environment, so that one answer writes all its numbers in one way.
	Locale string `json:"locale,omitempty"`
	// WeekStart is as in a Calendar. WeekInDoubt says that it could read environments whose weeks differ.
	WeekStart   string `json:"week_start,omitempty"`
	WeekInDoubt bool   `json:"week_in_doubt,omitempty"`
	// A time with no zone ends in Z as an instant does, and is shown as it is written.
	// WallClocks names the columns that hold those, and AllWallClocks says that the step could read no instant.
	WallClocks    []string `json:"wall_clocks,omitempty"`
	AllWallClocks bool     `json:"all_wall_clocks,omitempty"`
	// ZoneInDoubt says that it could read times of both kinds, or of several zones. A time then names its zone.
	ZoneInDoubt bool `json:"zone_in_doubt,omitempty"`
}
