package trino

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/database/zones"
)

const zoneDiffersSQL = `SELECT 'differs' FROM (VALUES %s) m (moment, ahead)
WHERE timezone_hour(from_unixtime(moment)) * 3600 + timezone_minute(from_unixtime(moment)) * 60 <> ahead LIMIT 1`

// Survey has no OtherZone to tell of, since every client of Trino's brings its own.
func (s *backend) Survey() (*database.Survey, error) {
	var moments []string
	for _, moment := range zones.Moments(s.target.SessionZone(), zones.LastYear()) {
		moments = append(moments, fmt.Sprintf("(%d, %d)", moment.Unix(), zones.Offset(moment)))
	}
	survey := &database.Survey{}
	differing, err := s.selectTexts(fmt.Sprintf(zoneDiffersSQL, strings.Join(moments, ", ")))
	if len(differing) > 0 {
		survey.ZoneFault = fmt.Sprintf("Trino's rules for %s differ from Reckon's, so times in that zone may be an hour out. "+
			"Upgrade whichever is older.", s.target.SessionZone())
	}
	return survey, err
}

// readsClock are the functions that read a time's day or hour in the time's own zone.
var readsClock = []string{
	"date", "date_trunc", "date_format", "format_datetime", "to_char", "last_day_of_month", "extract", "year", "quarter", "month", "week",
	"week_of_year", "year_of_week", "yow", "day", "day_of_month", "day_of_week", "day_of_year", "dow", "doy", "hour",
}

// noteOwnZones warns of a query that takes the day of a stored instant. On other engines that is the business's day, and here it is not.
func (s *backend) noteOwnZones(statement guard.Statement, encoder *values.Encoder) {
	zone, read := s.target.BusinessZone(), clockColumns(guard.Nest(statement.Tokens))
	if read == nil || statement.Plan || zones.Agree(zone, time.UTC, zones.LastYear()) {
		return
	}
	references, _ := statement.References()
	references, _ = s.Resolve(references)
	var schemas, tables []string
	for _, r := range references {
		schemas, tables = append(schemas, r.Schema), append(tables, r.Name)
	}
	columns, _ := s.columnsIn(schemas, tables...) // The result stands without its note.
	for _, c := range columns {
		isInstant := strings.HasPrefix(c.Type, "timestamp") && strings.HasSuffix(c.Type, "with time zone")
		if isInstant && slices.Contains(read, database.Unquoted(c.Name)) {
			encoder.Note(database.Note{Text: fmt.Sprintf("%s keeps its own time zone, so its days and hours here may not be those of %s. "+
				"Write at_timezone(%[1]s, current_timezone()) in its place.", c.Name, zone)})
		}
	}
}

// clockColumns are the names that go, just as they are, into one of readsClock or into a cast to a date.
func clockColumns(terms []guard.Term) (names []string) {
	for i, term := range terms {
		inside := term.Inside
		names = append(names, clockColumns(inside)...)
		if i == 0 || len(inside) == 0 {
			continue
		}
		if !terms[i-1].Is(readsClock...) && (!terms[i-1].Is("cast", "try_cast") || !inside[len(inside)-1].Is("date")) {
			continue
		}
		for at, argument := range inside {
			inZone := at > 0 && inside[at-1].Is("zone")
			if argument.IsName() && !inZone && (at == len(inside)-1 || inside[at+1].Is(",", "as")) {
				names = append(names, strings.ToLower(argument.Value))
			}
		}
	}
	return names
}
