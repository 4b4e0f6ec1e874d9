package mysql

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/database/zones"
)

const (
	unknownZone = 1298
	loadZones   = "To mend that, have its administrator load current time zone tables (mysql_tzinfo_to_sql)."
)

// clock is the zone that a session is in. A TIMESTAMP arrives as the time there, with no offset.
type clock struct {
	zone  *time.Location
	isUTC bool
	// fault says how it falls short of the zone that was wanted.
	fault string
}

// enterZone finds the server's way to say the session's zone. It knows zones by name only if its zone tables are loaded.
func (s *backend) enterZone() error {
	if s.clock.zone != nil {
		return nil
	}
	zone := s.target.SessionZone()
	now := time.Now().In(zone)
	offset := now.Format("-07:00")
	fixed := time.FixedZone(offset, zones.Offset(now))
	s.clock = clock{zone: zone}
	if zones.Agree(zone, fixed, zones.Epoch) {
		if s.clock.isUTC = zones.Offset(now) == 0; s.clock.isUTC {
			return nil
		}
		return s.setZone(offset)
	}

	agrees, err := s.tryZone(zone.String(), zone, zones.Epoch)
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); !ok || refusal.Number != unknownZone {
		if !agrees {
			s.clock.fault = fmt.Sprintf("The server's rules for %s differ from Reckon's in some years, so times then may be an hour out. %s", zone, loadZones)
		}
		return err
	}
	if agrees, err := s.tryZone("SYSTEM", zone, zones.Epoch); agrees || err != nil {
		return err
	}
	s.clock = clock{zone: fixed, isUTC: zones.Offset(now) == 0, fault: fmt.Sprintf("The server does not know the zone %s, so SQL uses today's offset, %s, for every date. "+
		"Where the clocks were different, local times are out by that much, and rows near midnight fall in the wrong day. %s", zone, offset, loadZones)}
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

// instants reads a TIMESTAMP column back into UTC.
func (c clock) instants(column string, encoder *values.Encoder) decoder {
	if c.isUTC {
		return (*values.Writer).Timestamp
	}
	noted := false
	toUTC := func(wall time.Time) time.Time {
		instant, twice := zones.Instant(wall, c.zone)
		if twice && !noted {
			noted = true
			encoder.Note(database.Note{FromData: true, Text: fmt.Sprintf("%s has a time in the hour that %s repeats when its clocks go back. "+
				"The server does not say which was meant, so it is given as the first, and may be an hour early. UNIX_TIMESTAMP of the column is exact.", column, c.zone)})
		}
		return instant
	}
	return func(w *values.Writer, text []byte) { w.LocalTimestamp(text, toUTC) }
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
