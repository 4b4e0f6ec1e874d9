package mysql

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database/guard"
)

// quoting is what a sql_mode says of quotes: ANSI_QUOTES and NO_BACKSLASH_ESCAPES.
type quoting struct{ ansi, plainBackslash bool }

// Dialect keeps the server's own quoting, so that SQL means here what it does in the server's client.
func (s *backend) Dialect() *guard.Dialect {
	q := quoting{ansi: slices.Contains(s.modes, "ANSI_QUOTES"), plainBackslash: slices.Contains(s.modes, "NO_BACKSLASH_ESCAPES")}
	if q == (quoting{}) {
		return dialect
	}
	own := *dialect
	own.Scan = q.scan
	return &own
}

// dialect is for the default sql_mode, and covers MariaDB.
var dialect = &guard.Dialect{
	Scan: quoting{}.scan,
	// The dot must touch the word: in "@a. INTO" it belongs to the variable.
	NamesNext:      func(s *guard.Scanner) bool { return s.Touching() && s.Last().Is(".", "@") },
	NameQuote:      "`",
	Starts:         "SELECT, WITH, VALUES, TABLE, SHOW, DESCRIBE or EXPLAIN",
	CheckStatement: checkStatement,
	Naming:         naming,
	Functions: guard.Names(
		`get_lock`, `release_lock`, `release_all_locks`, `service_\w+_locks`, `nextval`, `setval`,
		`load_file`, `sys_(exec|eval|set)`, `spider_\w+`, `lambda_(sync|async)`,
		`group_replication_\w+`, `asynchronous_connection_failover_\w+`, `keyring_\w+`, `version_tokens_\w+`,
		`audit_log_(filter|encryption|rotate)\w*`, `audit_api_message_emit_udf`, `load_rewrite_rules`,
	),
}

func checkStatement(s guard.Candidate) (plan bool, err error) {
	explains := s.At(0).Is("explain", "describe", "desc")
	switch {
	case s.Spell(0, "show", "grants"), s.Spell(0, "show", "create") && s.At(2).Is("user", "server"):
		return false, errors.New("this SHOW can print a password or its hash; for the account's privileges, " +
			"select from information_schema.schema_privileges or table_privileges")
	case s.At(0).Is("show"), explains && namesTable(s, 1):
		return false, nil
	case !explains && !s.At(0).Is("analyze"):
		return false, s.CheckQuery(0)
	}
	i := s.Skip(1, "analyze", "extended", "partitions")
	if s.Spell(i, "format", "=") {
		i += 3
	}
	if !explains && s.At(i).Is("table") {
		return false, errors.New("ANALYZE TABLE rewrites the table's statistics; to see how a query runs, use EXPLAIN")
	}
	return true, s.CheckQuery(i)
}

// namesTable recognises what DESCRIBE takes: a table, perhaps qualified, and perhaps a column.
func namesTable(s guard.Candidate, i int) bool {
	if s.At(i + 1).Is(".") {
		i += 2
	}
	return s.At(i+2) == guard.Token{} && s.At(i).IsName() && !s.At(i).Is("select", "table")
}

var (
	lineComment       = regexp.MustCompile(`^(?:#|--(?:[[:cntrl:] ]|$))`)
	oddStart          = regexp.MustCompile(`^[\d$][\w$[:^ascii:]]*`)
	exponent          = regexp.MustCompile(`^\d+[eE][+-]?\d`)
	executableComment = regexp.MustCompile(`^/\*[Mm]?!`)
)

func (q quoting) scan(s *guard.Scanner) (done bool, err error) {
	switch rest, last := s.Rest(), s.Last(); {
	case lineComment.MatchString(rest):
		s.SkipLine("\n")
	case executableComment.MatchString(rest):
		err = errors.New("the server runs what is inside a /*! comment */; remove it, or write it as plain SQL")
	case strings.HasPrefix(rest, "/*+"):
		err = guard.ErrHint
	case strings.HasPrefix(rest, "/*"):
		err = s.SkipBlock(false)
	case rest[0] == '`', rest[0] == '"' && q.ansi:
		err = s.Quoted(guard.Name, false)
	case rest[0] == '\'', rest[0] == '"':
		err = s.Quoted(guard.String, !q.plainBackslash)
	case rest[0] == '?':
		err = guard.PlaceholderError("?")
	case rest[0] == '\\':
		// The server reads \NINTO as NULL INTO.
		err = errors.New(`the query has a backslash outside a string; remove it, and write NULL for \N`)
	case last.Kind == guard.Number && s.Touching() && strings.ContainsAny(last.Text, ".eE") && (rest[0] == '.' || s.AtWord()):
		// The server splits such runs in its own way: it drops "1.e" unread, and finds INTO in @1e+1e5into.
		err = fmt.Errorf("the number %.40s runs into what follows it; put a space after it", last.Text)
	case rest[0] == '.' && s.Touching() && last.IsName() && last.Text[0] != '`' && last.Text[0] != '"':
		s.Emit(guard.Symbol, 1, ".") // As in t.2nd_half, where no number starts.
	case oddName(rest) != "":
		s.Emit(guard.Name, len(oddName(rest)), oddName(rest))
	default:
		return false, nil
	}
	return true, err
}

// oddName is the name that opens the text with a digit or $, such as 2024_sales, if one does.
func oddName(text string) string {
	if name := oddStart.FindString(text); strings.Trim(name, "0123456789") != "" && !exponent.MatchString(text) {
		return name
	}
	return ""
}
