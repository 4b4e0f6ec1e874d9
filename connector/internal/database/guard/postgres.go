package guard

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// postgres assumes standard_conforming_strings = on.
var postgres = dialect{
	special:   scanPostgres,
	namesNext: func(s *scanner) bool { return s.last().is(".", "as") },
	starts:    "SELECT, WITH, VALUES, TABLE, SHOW or EXPLAIN",
	statement: postgresStatement,
	numbered:  true,
	dotCalls:  true,
	functions: names(
		// Locks, sessions and settings.
		`pg_(try_)?advisory_\w+`, `pg_(terminate|cancel)_backend`, `set_config`, `pg_notify`, `nextval`, `setval`,
		// SQL in a string, and other servers.
		`(query|cursor)_to_xml\w*`, `ts_stat`, `ts_rewrite`, `crosstab\d?`, `connectby`, `xpath_table`, `pg_background_\w+`,
		`dblink(_(connect|connect_u|exec|open|send_query))?`, `http(_(get|post|put|patch|delete|head))?`, `query_export_to_s3`,
		// Files and large objects.
		`pg_read_(binary_)?file\w*`, `pg_ls_\w+`, `pg_stat_file`, `pg_file_(read|write|rename|unlink|sync)`, `pg_logdir_ls`,
		`lo_(creat|create|from_bytea|import|export|open|put|truncate|truncate64|unlink)`, `lowrite`,
		// Replication, backups and the log.
		`pg_(create|copy|drop|sync)_\w+`, `pg_logical_\w+`, `pg_replication_slot_advance`, `pg_promote`, `pg_switch_\w+`,
		`pg_replication_origin_(create|drop|advance|session_\w+|xact_\w+)`, `pg_(wal|xlog)_replay_\w+`, `pg_export_snapshot`,
		`pg_(start|stop)_backup`, `pg_backup_(start|stop)`, `pg_reload_conf`, `pg_rotate_logfile\w*`, `pg_log_\w+`,
		// Maintenance.
		`pg_\w*_reset\w*`, `pg_(restore|clear)_\w+_stats`, `pg_import_system_collations`, `pg_nextoid`, `pg_prewarm`,
		`autoprewarm_\w+`, `pg_buffercache_evict\w*`, `pg_truncate_visibility_map`, `heap_force_(kill|freeze)`,
		`brin_(de)?summarize_\w+`, `gin_clean_pending_list`,
	),
}

func postgresStatement(s statement) (plan bool, err error) {
	switch {
	case s.at(0).is("show"):
		return false, nil
	case !s.at(0).is("explain"):
		return false, s.query(0)
	case s.at(1).is("(") && !s.at(2).is("(", "select", "with", "values", "table"):
		return true, s.query(s.closer[1] + 1)
	}
	return true, s.query(s.skip(1, "analyze", "analyse", "verbose"))
}

var (
	dollarQuote       = regexp.MustCompile(`^\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$`)
	dollarPlaceholder = regexp.MustCompile(`^\$\d+`)
	// Two strings with only a line break and line comments between them are one.
	continuation  = regexp.MustCompile(`^[ \t\v\f]*(?:--[^\n\r]*)?[\n\r](?:[ \t\v\f\n\r]|--[^\n\r]*[\n\r])*'`)
	unicodeEscape = regexp.MustCompile(`\\(?:\\|[[:xdigit:]]{4}|\+[[:xdigit:]]{6})`)
)

func scanPostgres(s *scanner) (done bool, err error) {
	switch rest := s.rest(); {
	case strings.HasPrefix(rest, "--"):
		s.skipLine("\n\r")
	case strings.HasPrefix(rest, "/*+"):
		err = errHint
	case strings.HasPrefix(rest, "/*"):
		err = s.skipBlock(true)
	case rest[0] == '\'':
		err = s.quoted(String, false)
	case rest[0] == '"':
		err = s.quoted(Name, false)
	case hasPrefixFold(rest, "e'"):
		err = s.escapeString()
	case hasPrefixFold(rest, `u&"`):
		err = s.unicodeName()
	case hasPrefixFold(rest, "uescape") && hasPrefixFold(s.last().Text, `u&"`):
		err = errors.New("UESCAPE after a name is not supported; write the name in plain double quotes")
	case dollarQuote.MatchString(rest):
		tag := dollarQuote.FindString(rest)
		err = s.enclosed(String, tag, tag)
	case dollarPlaceholder.MatchString(rest):
		err = errPlaceholder(dollarPlaceholder.FindString(rest))
	case strings.HasPrefix(rest, "::"):
		s.emit(Symbol, 2, "::")
	case rest[0] == ':' && s.colonSeparates():
		s.emit(Symbol, 1, ":")
	default:
		s.trackSubscripts(rest[0])
		return false, nil
	}
	return true, err
}

// escapeString consumes E'…' and its continuations, in which backslashes still escape.
func (s *scanner) escapeString() error {
	rest, value := s.rest(), strings.Builder{}
	for open := 1; ; {
		length := quotedLength(rest[open:], true)
		if length < 0 {
			return s.unclosed("E'")
		}
		end := open + length
		value.WriteString(unquote(rest[open:end]))
		gap := continuation.FindString(rest[end:])
		if gap == "" {
			s.emit(String, end, value.String())
			return nil
		}
		open = end + len(gap) - 1
	}
}

// unicodeName decodes U&"…", which could otherwise disguise a function.
func (s *scanner) unicodeName() error {
	quoted := s.rest()[len("u&"):]
	length := quotedLength(quoted, false)
	if length < 0 {
		return s.unclosed(`U&"`)
	}
	s.emit(Name, len("u&")+length, unicodeEscape.ReplaceAllStringFunc(unquote(quoted[:length]), func(escape string) string {
		code, err := strconv.ParseInt(escape[1:], 16, 32)
		if err != nil {
			return `\`
		}
		return string(rune(code))
	}))
	return nil
}

func (s *scanner) trackSubscripts(next byte) {
	switch next {
	case '(', '[':
		s.subscripts = append(s.subscripts, next == '[' && !s.last().is("array", "[", ","))
	case ')', ']':
		s.subscripts = s.subscripts[:max(len(s.subscripts)-1, 0)]
	}
}

// colonSeparates tells the colon of a slice or of JSON_OBJECT('key':value) from a parameter's.
func (s *scanner) colonSeparates() bool {
	inSubscript := len(s.subscripts) > 0 && s.subscripts[len(s.subscripts)-1]
	switch last := s.last(); last.Kind {
	case Word:
		return inSubscript || s.touching()
	case Symbol:
		return last.is("]") || inSubscript && last.is("[", ")") || s.touching() && last.is(")")
	default:
		return len(s.tokens) > 0
	}
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
