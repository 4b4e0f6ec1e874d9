package sqlite

import (
	"time"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite asks the C library for local time, which is this machine's. Its one hook for that is a test control, for the whole process.
func init() {
	const useHook = 2
	thread, hook := libc.NewTLS(), localTime
	defer thread.Close()
	arguments := libc.NewVaList(int32(useHook), *(*uintptr)(unsafe.Pointer(&hook)))
	defer libc.Xfree(thread, arguments)
	sqlite3.Xsqlite3_test_control(thread, sqlite3.SQLITE_TESTCTRL_LOCALTIME_FAULT, arguments)
}

// localTime fills the first fields of a struct tm, which are all that SQLite reads. So 'localtime' and 'utc' go by the business's zone.
func localTime(thread *libc.TLS, seconds, tm uintptr) int32 {
	moment := time.Unix(libc.AtomicLoadNInt64(seconds, 0), 0).UTC()
	if found, ok := clocks.Load(thread); ok {
		moment = moment.In(found.(*clock).zone)
	}
	for i, field := range []int{moment.Second(), moment.Minute(), moment.Hour(), moment.Day(), int(moment.Month()) - 1, moment.Year() - 1900} {
		libc.AssignPtrInt32(tm+uintptr(4*i), int32(field))
	}
	return 0
}
