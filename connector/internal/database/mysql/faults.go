package mysql

import (
	"errors"
	"strconv"

	"github.com/go-sql-driver/mysql"

	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/values"
)

// errorNames are the servers' own names for the errors that Reckon acts on or that queries often meet.
// Under sealed privacy the code is all that the agent reads.
var errorNames = map[uint16]string{
	1040: "con_count_error", 1044: "dbaccess_denied_error", 1045: "access_denied_error", 1046: "no_db_error",
	1049: "bad_db_error", 1052: "non_uniq_error", 1053: "server_shutdown", 1054: "bad_field_error",
	1055: "wrong_field_with_group", 1064: "parse_error", 1111: "invalid_group_func_use", 1130: "host_not_privileged",
	1142: "tableaccess_denied_error", 1143: "columnaccess_denied_error", 1146: "no_such_table",
	1203: "too_many_user_connections", 1226: "user_limit_reached", 1241: "operand_columns", 1242: "subquery_no_1_row",
	1260: "cut_value_group_concat", 1267: "cant_aggregate_2collations", 1301: "warn_allowed_packet_overflowed", 1305: "sp_does_not_exist",
	1690: "data_out_of_range", 1698: "access_denied_no_password_error", 1792: "cant_execute_in_read_only_transaction",
	1927: "connection_killed", 1931: "query_result_incomplete", 1969: "statement_timeout", 3024: "query_timeout",
	3159: "secure_transport_required",
}

func codeOf(number uint16) string {
	code := strconv.Itoa(int(number))
	if name := errorNames[number]; name != "" {
		code += " " + name
	}
	return code
}

func connectFault(err error) error {
	if errors.Is(err, mysql.ErrNoTLS) {
		return engine.TLSUnavailable()
	}
	if errors.Is(err, mysql.ErrCleartextPassword) {
		return engine.CleartextRefused()
	}
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return engine.Unreachable(err)
	}
	code := codeOf(refusal.Number)
	switch refusal.Number {
	case 1045, 1130, 1698:
		return engine.LoginFailed(code)
	case 1044, 1049:
		return engine.NoSuchDatabase(code)
	case 1040, 1203, 1226:
		return engine.ServerFull(code)
	case 3159:
		return engine.TLSRequired(code)
	}
	return engine.TurnedAway(code)
}

func setupFault(err error) error {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && refusal.Number != 1226 {
		return engine.SetupFailed(codeOf(refusal.Number), refusal.Message)
	}
	return err
}

// fault explains an error after the login.
func (s *backend) fault(err error) error {
	failure, fromServer := errors.AsType[*mysql.MySQLError](err)
	switch {
	case err == nil:
		return nil
	case s.socket.exceeded():
		return values.RowTooLarge()
	case errors.Is(err, mysql.ErrInvalidConn):
		return engine.ConnectionLost()
	case !fromServer:
		return engine.DriverFailed(err)
	}
	switch failure.Number {
	case 1053, 1927:
		return engine.ConnectionLost()
	case 1969, 3024:
		return engine.ServerTimedOut(codeOf(failure.Number))
	case 1267, 1270, 1271:
		return engine.QueryFailed(codeOf(failure.Number), failure.Message+". Add COLLATE to one side, or name the collation with collation= in the connection string.")
	}
	return engine.QueryFailed(codeOf(failure.Number), failure.Message)
}
