package engine

import (
	"cmp"
	"context"
	"fmt"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/zones"
)

func (db *opened) Survey(ctx context.Context) (*database.Survey, error) {
	survey, err := inBackend(ctx, db, defaultTimeout, Backend.Survey)
	if err == nil {
		survey.ZoneFault = cmp.Or(zoneOverridden(db.target), survey.ZoneFault)
	}
	return survey, err
}

// zoneOverridden is empty unless the connection string takes sessions out of the business's zone.
func zoneOverridden(target dsn.Target) string {
	if target.OwnZone == "" || zones.Agree(target.SessionZone(), target.BusinessZone(), zones.LastYear()) {
		return ""
	}
	return fmt.Sprintf("The connection string sets the time zone %s, so days in SQL are not those of %s. "+
		"To mend that, remove it from the string, or make it the environment's timezone.", target.OwnZone, target.BusinessZone())
}
