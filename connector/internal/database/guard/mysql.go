package guard

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// mysql assumes a sql_mode without NO_BACKSLASH_ESCAPES or ANSI_QUOTES, and covers MariaDB.
var mysql = dialect{
	special: scanMySQL,
	// The dot must touch the word: in "@a. INTO" it belongs to the variable.
	namesNext: func(s *scanner) bool { return s.touching() && s.last().is(".", "@") },
	starts:    "SELECT, WITH, VALUES, TABLE, SHOW, DESCRIBE or EXPLAIN",
	statement: mysqlStatement,
	functions: names(
		`get_lock`, `release_lock`, `release_all_locks`, `service_\w+_locks`, `nextval`, `setval`,
		`load_file`, `sys_(exec|eval|set)`, `spider_\w+`, `lambda_(sync|async)`,
		`group_replication_\w+`, `asynchronous_connection_failover_\w+`, `keyring_\w+`, `version_tokens_\w+`,
		`audit_log_(filter|encryption|rotate)\w*`, `audit_api_message_emit_udf`, `load_rewrite_rules`,
	),
}

func mysqlStatement(s statement) (plan bool, err error) {
	explains := s.at(0).is("explain", "describe", "desc")
	switch {
	case s.spell(0, "show", "grants"), s.spell(0, "show", "create") && s.at(2).is("user", "server"):
		return false, errors.New("this SHOW can print a password or its hash; for the account's privileges, " +
			"select from information_schema.schema_privileges or table_privileges")
	case s.at(0).is("show"), explains && namesTable(s.tokens[1:]):
		return false, nil
	case !explains && !s.at(0).is("analyze"):
		return false, s.query(0)
	}
	i := s.skip(1, "analyze", "extended", "partitions")
	if s.spell(i, "format", "=") {
		i += 3
	}
	if !explains && s.at(i).is("table") {
		return false, errors.New("ANALYZE TABLE rewrites the table's statistics; to see how a query runs, use EXPLAIN")
	}
	return true, s.query(i)
}

// namesTable recognises what DESCRIBE takes: a table, perhaps qualified, and perhaps a column.
func namesTable(rest tokens) bool {
	if rest.at(1).is(".") {
		rest = rest[2:]
	}
	return len(rest) <= 2 && rest.at(0).isName() && !rest.at(0).is("select", "table")
}

var (
	mysqlLineComment  = regexp.MustCompile(`^(?:#|--(?:[[:cntrl:] ]|$))`)
	executableComment = regexp.MustCompile(`^/\*[Mm]?!`)
)

func scanMySQL(s *scanner) (done bool, err error) {
	switch rest, last := s.rest(), s.last(); {
	case mysqlLineComment.MatchString(rest):
		s.skipLine("\n")
	case executableComment.MatchString(rest):
		err = errors.New("the server runs what is inside a /*! comment */; remove it, or write it as plain SQL")
	case strings.HasPrefix(rest, "/*+"):
		err = errHint
	case strings.HasPrefix(rest, "/*"):
		err = s.skipBlock(false)
	case rest[0] == '\'', rest[0] == '"':
		err = s.quoted(String, true)
	case rest[0] == '`':
		err = s.quoted(Name, false)
	case rest[0] == '?':
		err = errPlaceholder("?")
	case rest[0] == '\\':
		// The server reads \NINTO as NULL INTO.
		err = errors.New(`the query has a backslash outside a string; remove it, and write NULL for \N`)
	case last.Kind == Number && s.touching() && strings.ContainsAny(last.Text, ".eE") && (rest[0] == '.' || word.MatchString(rest)):
		// The server splits such runs in its own way: it drops "1.e" unread, and finds INTO in @1e+1e5into.
		err = fmt.Errorf("the number %.40s runs into what follows it; put a space after it", last.Text)
	case rest[0] == '.' && s.touching() && last.isName() && last.Text[0] != '`':
		s.emit(Symbol, 1, ".") // As in t.2nd_half, where no number starts.
	default:
		return false, nil
	}
	return true, err
}
