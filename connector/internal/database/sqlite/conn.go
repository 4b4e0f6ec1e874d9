package sqlite

import (
	"sync"
	"time"
	"unsafe"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // its init completes the library's set-up
	sqlite3 "modernc.org/sqlite/lib"

	"reckon/connector/internal/database/values"
)

const (
	// lockWait is how long a read waits for a writer. An interrupt does not cut it short.
	lockWait       = 2 * time.Second
	interruptEvery = 10 * time.Millisecond
	pointerBytes   = int(unsafe.Sizeof(uintptr(0)))
)

// conn is a connection that can only read. Apart from Abort, it is for one goroutine.
type conn struct {
	thread *libc.TLS
	db     uintptr

	closing     chan struct{}
	interrupter sync.WaitGroup
}

func open(path string, flags int32) (*conn, error) {
	c := &conn{thread: libc.NewTLS(), closing: make(chan struct{})}
	if err := c.open(path, flags); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *conn) open(path string, flags int32) error {
	name, err := libc.CString(path)
	if err != nil {
		return err
	}
	defer libc.Xfree(c.thread, name)
	out := c.thread.Alloc(pointerBytes)
	defer c.thread.Free(pointerBytes)
	code := sqlite3.Xsqlite3_open_v2(c.thread, name, out, sqlite3.SQLITE_OPEN_READONLY|sqlite3.SQLITE_OPEN_NOMUTEX|flags, 0)
	c.db = libc.AtomicLoadNUintptr(out, 0)
	if code != sqlite3.SQLITE_OK {
		return c.fault(code)
	}
	sqlite3.Xsqlite3_busy_timeout(c.thread, c.db, int32(lockWait.Milliseconds()))
	// With no room for a second database, ATTACH and VACUUM INTO cannot make a file.
	sqlite3.Xsqlite3_limit(c.thread, c.db, sqlite3.SQLITE_LIMIT_ATTACHED, 0)
	sqlite3.Xsqlite3_limit(c.thread, c.db, sqlite3.SQLITE_LIMIT_LENGTH, values.MaxRowBytes)
	sqlite3.Xsqlite3_set_authorizer(c.thread, c.db, authorizer(), 0)

	// Only a read shows whether the file is a database.
	probe, err := c.prepare("SELECT 1 FROM sqlite_schema", nil)
	if err == nil {
		probe.close()
	}
	return err
}

// Abort interrupts until Close, since SQLite forgets an interrupt that comes before a statement starts.
func (c *conn) Abort() {
	c.interrupter.Go(func() {
		thread := libc.NewTLS()
		defer thread.Close()
		for {
			sqlite3.Xsqlite3_interrupt(thread, c.db)
			select {
			case <-c.closing:
				return
			case <-time.After(interruptEvery):
			}
		}
	})
}

func (c *conn) Close() {
	close(c.closing)
	c.interrupter.Wait()
	sqlite3.Xsqlite3_close_v2(c.thread, c.db)
	clocks.Delete(c.thread)
	c.thread.Close()
}
