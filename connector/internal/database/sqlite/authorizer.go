package sqlite

import (
	"regexp"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

var (
	// schemaPragmas only read, whatever their argument.
	schemaPragmas = regexp.MustCompile(`(?i)^(table_(x?info|list)|index_(x?info|list)|foreign_key_(list|check)|(integrity|quick)_check)$`)
	// reportingPragmas only read when they have no argument.
	reportingPragmas = regexp.MustCompile(`(?i)^((user|schema|data)_version|application_id|encoding|page_(size|count)|freelist_count|` +
		`journal_mode|foreign_keys|compile_options|(collation|function|module|pragma)_list)$`)
	// An R*Tree prepares writes to these when it is opened, even just to be read. The read-only file stops them running.
	rtreeTables = regexp.MustCompile(`_(node|rowid|parent)$`)
)

// authorize is asked about each action as SQLite compiles a statement, including those inside views.
func authorize(_ *libc.TLS, _ uintptr, action int32, subject, detail, _, _ uintptr) int32 {
	var allowed bool
	switch action {
	case sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE, sqlite3.SQLITE_FUNCTION:
		allowed = true
	case sqlite3.SQLITE_PRAGMA:
		name := libc.GoString(subject)
		allowed = schemaPragmas.MatchString(name) || detail == 0 && reportingPragmas.MatchString(name)
	case sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE:
		allowed = rtreeTables.MatchString(libc.GoString(subject))
	}
	if allowed {
		return sqlite3.SQLITE_OK
	}
	return sqlite3.SQLITE_DENY
}

// authorizer is authorize as the translated C takes a callback: the address in a Go func value.
// That of a top-level function never moves.
func authorizer() uintptr {
	callback := authorize
	return *(*uintptr)(unsafe.Pointer(&callback))
}
