package sqlite

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"sync"
	"time"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/database/zones"
)

// clock is a connection's zone, and what its query has done about that.
type clock struct {
	zone *time.Location
	// readUTC is set once a date function has given the day or time in UTC of the present, or of some other moment.
	readUTC bool
}

// clocks has each open connection's *clock, by its thread.
var clocks sync.Map

// calendar is SQLite's own date functions, each with the place of its time among the arguments.
var calendar = []struct {
	name string
	time int
	call func(thread *libc.TLS, context uintptr, count int32, args uintptr)
}{
	{"date", 0, dateFunc}, {"time", 0, timeFunc}, {"datetime", 0, datetimeFunc}, {"strftime", 1, strftimeFunc},
	{"current_date", 0, dateFunc}, {"current_time", 0, timeFunc}, {"current_timestamp", 0, datetimeFunc},
}

// momentText is the present, a time with an offset, or a number.
var momentText = regexp.MustCompile(`(?i)^(now|subsec(ond)?|[\d.]+|.*:[\d.]+\s*(z|[+-]\d\d:\d\d)\s*)$`)

// enterZone puts watchCalendar in front of the date functions. Only a call's own arguments show whether its time has a zone.
func (s *backend) enterZone() error {
	s.clock.zone = s.target.BusinessZone()
	clocks.Store(s.thread, &s.clock)
	if zones.Agree(s.clock.zone, time.UTC, zones.LastYear()) {
		return nil
	}
	const flags = sqlite3.SQLITE_UTF8 | sqlite3.SQLITE_DETERMINISTIC | sqlite3.SQLITE_INNOCUOUS
	watch := watchCalendar
	for i, function := range calendar {
		name, err := libc.CString(function.name)
		if err != nil {
			return err
		}
		code := sqlite3.Xsqlite3_create_function(s.thread, s.db, name, -1, flags, uintptr(i), *(*uintptr)(unsafe.Pointer(&watch)), 0, 0)
		libc.Xfree(s.thread, name)
		if code != sqlite3.SQLITE_OK {
			return s.fault(code)
		}
	}
	return nil
}

// watchCalendar changes no result.
func watchCalendar(thread *libc.TLS, context uintptr, count int32, args uintptr) {
	function := calendar[sqlite3.Xsqlite3_user_data(thread, context)]
	function.call(thread, context, count, args)
	found, _ := clocks.Load(thread)
	if watched := found.(*clock); !watched.readUTC {
		watched.readUTC = call{thread, int(count), args}.readsUTC(function.time)
	}
}

// call is the arguments of a date function.
type call struct {
	thread *libc.TLS
	count  int
	args   uintptr
}

func (c call) value(i int) uintptr { return libc.AtomicLoadNUintptr(c.args+uintptr(i*pointerBytes), 0) }

// text is empty for any other type, since asking would convert the value.
func (c call) text(i int) []byte {
	if i >= c.count || sqlite3.Xsqlite3_value_type(c.thread, c.value(i)) != sqlite3.SQLITE_TEXT {
		return nil
	}
	return libc.GoBytes(sqlite3.Xsqlite3_value_text(c.thread, c.value(i)), int(sqlite3.Xsqlite3_value_bytes(c.thread, c.value(i))))
}

func (c call) readsUTC(at int) bool {
	if at > 0 && string(c.text(0)) == "%s" {
		return false // a Unix time is the same everywhere
	}
	for i := at + 1; i < c.count; i++ {
		if modifier := c.text(i); bytes.EqualFold(modifier, []byte("localtime")) || bytes.EqualFold(modifier, []byte("utc")) {
			return false
		}
	}
	if at >= c.count {
		return true // the present
	}
	switch sqlite3.Xsqlite3_value_type(c.thread, c.value(at)) {
	case sqlite3.SQLITE_INTEGER, sqlite3.SQLITE_FLOAT:
		// The Julian day of a plain date ends in a half.
		return math.Mod(sqlite3.Xsqlite3_value_double(c.thread, c.value(at)), 1) != 0.5
	}
	return momentText.Match(c.text(at))
}

func (s *backend) noteZone(encoder *values.Encoder) {
	if s.clock.readUTC {
		encoder.Note(database.Note{FromData: true, Text: fmt.Sprintf("SQLite read the present, a Unix time or a time with an offset in UTC, "+
			"so this query's days may not be those of %s. "+
			"To mend that, add the modifier 'localtime', as in date('now', 'localtime').", s.clock.zone)})
	}
}

// SQLite has no call that reaches a built-in function once another has taken its name.

//go:linkname dateFunc modernc.org/sqlite/lib._dateFunc
func dateFunc(thread *libc.TLS, context uintptr, count int32, args uintptr)

//go:linkname timeFunc modernc.org/sqlite/lib._timeFunc
func timeFunc(thread *libc.TLS, context uintptr, count int32, args uintptr)

//go:linkname datetimeFunc modernc.org/sqlite/lib._datetimeFunc
func datetimeFunc(thread *libc.TLS, context uintptr, count int32, args uintptr)

//go:linkname strftimeFunc modernc.org/sqlite/lib._strftimeFunc
func strftimeFunc(thread *libc.TLS, context uintptr, count int32, args uintptr)
