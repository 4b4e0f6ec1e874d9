package sqlite

import (
	"database/sql/driver"
	"fmt"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"reckon/connector/internal/database/engine"
)

// transient is SQLITE_TRANSIENT, which has SQLite copy a bound value.
const transient = ^uintptr(0)

type statement struct {
	*conn
	handle uintptr
}

// prepare compiles the first statement in the text, and nothing after it.
func (c *conn) prepare(query string, args []any) (*statement, error) {
	text, err := libc.CString(query)
	if err != nil {
		return nil, err
	}
	defer libc.Xfree(c.thread, text)
	out := c.thread.Alloc(pointerBytes)
	defer c.thread.Free(pointerBytes)
	if code := sqlite3.Xsqlite3_prepare_v2(c.thread, c.db, text, -1, out, 0); code != sqlite3.SQLITE_OK {
		return nil, withDateAdvice(c.fault(code), query)
	}
	s := &statement{c, libc.AtomicLoadNUintptr(out, 0)}
	for i, arg := range args {
		if err := s.bind(int32(i+1), arg); err != nil {
			s.close()
			return nil, engine.QueryFailed("", fmt.Sprintf("parameter %d: %v", i+1, err))
		}
	}
	return s, nil
}

func (s *statement) bind(place int32, arg any) error {
	value, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return err
	}
	var code int32
	switch value := value.(type) {
	case nil:
		code = sqlite3.Xsqlite3_bind_null(s.thread, s.handle, place)
	case bool:
		code = sqlite3.Xsqlite3_bind_int(s.thread, s.handle, place, libc.Bool32(value))
	case int64:
		code = sqlite3.Xsqlite3_bind_int64(s.thread, s.handle, place, value)
	case float64:
		code = sqlite3.Xsqlite3_bind_double(s.thread, s.handle, place, value)
	case string:
		text, err := libc.CString(value)
		if err != nil {
			return err
		}
		defer libc.Xfree(s.thread, text)
		code = sqlite3.Xsqlite3_bind_text(s.thread, s.handle, place, text, int32(len(value)), transient)
	default:
		return fmt.Errorf("SQLite has no type for a %T; pass it as text", value)
	}
	if code != sqlite3.SQLITE_OK {
		return s.fault(code)
	}
	return nil
}

// step moves to the next row, if there is one.
func (s *statement) step() (bool, error) {
	code := sqlite3.Xsqlite3_step(s.thread, s.handle)
	if code == sqlite3.SQLITE_ROW || code == sqlite3.SQLITE_DONE {
		return code == sqlite3.SQLITE_ROW, nil
	}
	return false, s.fault(code)
}

// bytes returns the current row's value at data, which stays valid until the next step.
func (s *statement) bytes(column int32, data uintptr) []byte {
	return libc.GoBytes(data, int(sqlite3.Xsqlite3_column_bytes(s.thread, s.handle, column)))
}

func (s *statement) close() { sqlite3.Xsqlite3_finalize(s.thread, s.handle) }
