package sqlite

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/database/zones"
)

// The columns of EXPLAIN that hold an instruction's name, and its function or string.
const opcodeColumn, operandColumn = 1, 5

var calendarFunction = regexp.MustCompile(`^(date|time|datetime|strftime|current_(date|time|timestamp))\(`)

// noteZone reads the compiled statement, so that it sees into views.
func (s *backend) noteZone(query guard.Statement, encoder *values.Encoder) error {
	zone := s.target.BusinessZone()
	if query.Plan || zones.Agree(zone, time.UTC, zones.LastYear()) {
		return nil
	}
	var usesCalendar, usesLocal bool
	err := s.eachRow("EXPLAIN "+query.SQL, query.Args, func(row []string) {
		switch operand := strings.ToLower(row[operandColumn]); row[opcodeColumn] {
		case "Function", "PureFunc":
			usesCalendar = usesCalendar || calendarFunction.MatchString(operand)
		case "String8", "String":
			usesLocal = usesLocal || operand == "localtime" || operand == "utc"
		}
	})
	if usesCalendar && !usesLocal {
		encoder.Note(database.Note{Text: fmt.Sprintf("SQLite takes today's date, Unix times and times with an offset in UTC, and other times as they "+
			"were stored, so its days may not be those of %s. For those three, add the modifier 'localtime'.", zone)})
	}
	return err
}
