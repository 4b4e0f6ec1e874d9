package mysql

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/zones"
)

const (
	unknownZone = 1298
	loadZones   = "To mend that, have its administrator load current time zone tables: " +
		"mysql_tzinfo_to_sql /usr/share/zoneinfo | mysql -u root mysql."
)

// recentRules is from when the server must know a zone's clocks. Many zones, such as China's, last changed theirs before it.
var recentRules = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// clock is the zone that a session is in. A TIMESTAMP arrives as the time there, with no offset.
type clock struct {
	zone  *time.Location
	isUTC bool
	// fault says how it falls short of the zone that was wanted, and isWrong that it does so since recentRules.
	fault   string
	isWrong bool
}

// enterZone finds the server's way to say the session's zone. It knows zones by name only if its zone tables are loaded.
func (s *backend) enterZone() error {
	if s.clock.zone != nil {
		return nil
	}
	zone := s.target.SessionZone()
	now := time.Now().In(zone)
	offset := now.Format("-07:00")
	s.clock = clock{zone: time.FixedZone(offset, zones.Offset(now)), isUTC: zones.Offset(now) == 0}
	if zones.Agree(zone, s.clock.zone, zones.Epoch) {
		if s.clock.isUTC {
			return nil
		}
		return s.setZone(offset)
	}

	name, cause := zone.String(), fmt.Sprintf("The server's rules for %s differ from Reckon's", zone)
	agrees, err := s.tryZone(name, zone, zones.Epoch)
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && refusal.Number == unknownZone {
		name, cause = "SYSTEM", fmt.Sprintf("The server does not know the zone %s", zone)
		agrees, err = s.tryZone(name, zone, zones.Epoch)
	}
	if agrees || err != nil {
		s.clock = clock{zone: zone}
		return err
	}
	s.clock.fault = fmt.Sprintf("%s, so times before %d may be an hour out. %s", cause, recentRules.Year(), loadZones)
	if agrees, err := s.tryZone(name, zone, recentRules); agrees || err != nil {
		s.clock.zone, s.clock.isUTC = zone, false
		return err
	}
	// At a fixed offset, the present and a TIMESTAMP that is only selected are still exact.
	if !zones.Agree(zone, s.clock.zone, recentRules) {
		s.clock.isWrong = true
		s.clock.fault = fmt.Sprintf("%s, so a query that compares or converts a TIMESTAMP, or reads a view or a stored function that might, "+
			"would put rows in the wrong day, and is refused. %s", cause, loadZones)
	}
	return s.setZone(offset)
}

func (s *backend) setZone(name string) error { return s.conn.Exec("SET time_zone = ?", name) }

// tryZone moves the session to one of the server's zones, and reports whether its clocks have read as a zone's since a time.
func (s *backend) tryZone(name string, zone *time.Location, since time.Time) (bool, error) {
	if err := s.setZone(name); err != nil {
		return false, err
	}
	var asked, want []string
	for _, moment := range zones.Moments(zone, since) {
		asked, want = append(asked, fmt.Sprintf("FROM_UNIXTIME(%d)", moment.Unix())), append(want, moment.Format(time.DateTime))
	}
	var got string
	err := s.conn.Get(&got, "SELECT CONCAT_WS(',', "+strings.Join(asked, ", ")+") AS clocks")
	return got == strings.Join(want, ","), err
}

func (s *backend) Survey() (*database.Survey, error) {
	if err := s.enterZone(); err != nil {
		return nil, s.fault(err)
	}
	survey := &database.Survey{ZoneFault: s.clock.fault}
	agrees, err := s.tryZone(s.server.Zone, s.target.BusinessZone(), zones.LastYear())
	if err == nil && !agrees {
		err = s.conn.Get(&survey.OtherZone, "SELECT IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone)")
	}
	return survey, s.fault(err)
}
