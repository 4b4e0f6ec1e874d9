package trino

import (
	"database/sql"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	client "github.com/trinodb/trino-go-client/trino"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/zones"
)

// bind gives each value a type, since Trino reads no text as a date or a number. The query stays one string beside them.
func (s *backend) bind(statement guard.Statement) (string, error) {
	if len(statement.Args) == 0 {
		return statement.SQL, nil
	}
	if statement.Plan {
		return "", refuse("Trino cannot EXPLAIN a query that has parameters. Write the values in their place.")
	}
	wanted := make([]string, len(statement.Args))
	// If Trino cannot say what the query wants, each value goes by its own form. What is wrong with the query, running it will tell.
	inputs, _ := s.selectTexts("DESCRIBE INPUT q", sql.Named("X-Trino-Prepared-Statement", "q="+url.QueryEscape(statement.SQL)))
	for _, input := range inputs {
		if at, err := strconv.Atoi(input[0]); err == nil && at < len(wanted) {
			wanted[at] = input[1]
		}
	}
	literals := make([]string, len(wanted))
	for i, value := range statement.Args {
		var err error
		if literals[i], err = literal(value, wanted[i], s.target.SessionZone()); err != nil {
			return "", refuse("A parameter's value is not a number, text, true or false. Correct it.")
		}
	}
	return "EXECUTE IMMEDIATE " + quote(statement.SQL) + " USING " + strings.Join(literals, ", "), nil
}

// literal writes a value for a place that wants a type, or "" if that is not known. It never casts, since a cast may cut or round.
func literal(value any, wanted string, zone *time.Location) (string, error) {
	numeral, isNumeral := value.(guard.Numeral)
	text, isText := value.(string)
	if isNumeral {
		text = string(numeral)
	} else if !isText {
		return client.Serial(value)
	}
	family, _, _ := strings.Cut(strings.Replace(wanted, " ", "(", 1), "(")
	day, notDay := time.Parse(time.DateOnly, text)
	written, notNumber := number(text)
	switch {
	case family == "varchar", family == "char":
	case isNumeral, notNumber == nil && slices.Contains(numberTypes, family):
		return written, notNumber
	case notDay == nil && (family == "timestamp" || family == "") && misplacesMidnight(day, zone):
		return "TIMESTAMP " + quote(text), nil
	case notDay == nil:
		return "DATE " + quote(text), nil
	case family == "timestamp":
		return "TIMESTAMP " + quote(isoSeparator.ReplaceAllString(text, "$1 ")), nil
	case slices.Contains([]string{"date", "time", "boolean", "uuid", "ipaddress"}, family):
		return strings.ToUpper(family) + " " + quote(text), nil
	}
	return quote(text), nil
}

var (
	numberTypes  = []string{"tinyint", "smallint", "integer", "bigint", "decimal", "real", "double"}
	isoSeparator = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)T`)
)

func number(text string) (string, error) {
	if _, err := strconv.ParseInt(text, 10, 64); errors.Is(err, strconv.ErrRange) && !strings.ContainsAny(text, "eE") {
		return "DECIMAL " + quote(text), nil
	}
	return client.Serial(client.Numeric(text))
}

// misplacesMidnight is true of a day that Trino would start an hour out, as in Sydney when the clocks change.
// To compare a date with a timestamp with time zone, it takes the zone's offset at midnight in UTC.
func misplacesMidnight(day time.Time, zone *time.Location) bool {
	midnight, _ := zones.Instant(day, zone)
	return day.Unix()-midnight.Unix() != int64(zones.Offset(day.In(zone)))
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func refuse(message string) error {
	return &database.Error{Fault: database.FaultRefused, Message: message}
}
