package sqlite

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/values"
)

// fault explains the result code of the connection's latest call.
func (c *conn) fault(code int32) error {
	name := fmt.Sprint(code, " ", libc.GoString(sqlite3.Xsqlite3_errstr(c.thread, code)))
	fault := func(kind database.Fault, message string) error {
		return &database.Error{Fault: kind, Code: name, Message: message}
	}
	switch code {
	case sqlite3.SQLITE_TOOBIG:
		return values.RowTooLarge()
	case sqlite3.SQLITE_AUTH:
		return fault(database.FaultRefused, "The statement would do more than read this database. Write a SELECT on its tables.")
	case sqlite3.SQLITE_BUSY:
		return fault(database.FaultBusy, "Another program has the SQLite file locked for writing. Try again shortly; in WAL mode, reading never waits.")
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR:
		return fault(database.FaultConnect, "The SQLite file cannot be opened. Check its path, and that the connector may read it and any -wal and -shm files beside it; if a -wal is there alone, run PRAGMA wal_checkpoint as the file's owner.")
	case sqlite3.SQLITE_READONLY:
		return fault(database.FaultConnect, "The SQLite file has a journal that a program left unfinished. As the file's owner, open it once with sqlite3 and run PRAGMA wal_checkpoint.")
	case sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT:
		return fault(database.FaultConnect, "The file is not a SQLite database, or is encrypted or damaged. Check the path in the connection string.")
	}
	return engine.QueryFailed(name, libc.GoString(sqlite3.Xsqlite3_errmsg(c.thread, c.db)))
}

var (
	foreignDateFunction = regexp.MustCompile(`(?i)^no such function: (year|month|day|now|getdate|to_char|date_?(trunc|part|diff|add|sub|format))$`)
	foreignDateSyntax   = regexp.MustCompile(`(?i)\binterval\s+['\d]|\bextract\s*\(`)
)

// withDateAdvice teaches a query that writes dates as another database does, of which SQLite says only "syntax error".
func withDateAdvice(err error, query string) error {
	failure, ok := errors.AsType[*database.Error](err)
	if ok && (foreignDateFunction.MatchString(failure.Message) ||
		strings.HasSuffix(failure.Message, "syntax error") && foreignDateSyntax.MatchString(query)) {
		failure.Advice = "SQLite writes dates as date(at, '-30 days'), strftime('%Y-%m', at) and julianday(later) - julianday(earlier)."
	}
	return err
}
