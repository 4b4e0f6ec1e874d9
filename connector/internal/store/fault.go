package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"syscall"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Fault is a failure of the store itself. Its Diagnosis may be shown to anyone.
// Its text as an error is for logs, since the cause may name a path, host or account.
type Fault struct {
	Diagnosis
	cause error
}

func (f *Fault) Error() string { return "the store " + f.State + ": " + f.cause.Error() }

func (f *Fault) Unwrap() error { return f.cause }

// Diagnosis is a kind of Fault, in words.
type Diagnosis struct {
	// State follows "the store".
	State string
	// Remedy is one sentence.
	Remedy string
}

// What can be wrong with a store.
var (
	Full        = Diagnosis{"is full", "Free space on its disk."}
	Locked      = Diagnosis{"is locked by other work", "Try again, and if that lasts, end the backup or database client that holds the lock."}
	ReadOnly    = Diagnosis{"is read-only", "Let the connector's account write to it, on a disk or server that takes writes."}
	Damaged     = Diagnosis{"is damaged", "Restore it from a backup, or move it away to start with an empty one."}
	Missing     = Diagnosis{"has lost its files", "They were deleted, moved or replaced under the running connector: put them back or restore a backup, and restart it."}
	Unreadable  = Diagnosis{"cannot use its files", "Check that their disk is mounted, sound and not full, and that the connector's account owns them."}
	Unreachable = Diagnosis{"cannot be reached", "Try again, and if that lasts, check that its server is running and the network to it is up."}
	Overloaded  = Diagnosis{"is overloaded", "Try again, and if that lasts, check its server's load, memory and connection limit."}
	Denied      = Diagnosis{"turns the connector's account away", "Check the account, password and database under store in the configuration, and the account's grants."}
	Unverified  = Diagnosis{"cannot be reached over verified TLS", "Add one of these options to the URL under store in the configuration: " +
		"sslrootcert=ca.pem to trust its certificate's authority, sslmode=require to encrypt without checking who answers, " +
		"or sslmode=disable to send its records in clear text."}
	Unexplained = Diagnosis{"failed unexpectedly", "Try again, and if that lasts, look for the cause in the connector's log."}
)

// sqliteFaults goes by primary result code.
var sqliteFaults = map[int]Diagnosis{
	sqlite3.SQLITE_FULL:     Full,
	sqlite3.SQLITE_BUSY:     Locked,
	sqlite3.SQLITE_LOCKED:   Locked,
	sqlite3.SQLITE_READONLY: ReadOnly,
	sqlite3.SQLITE_CORRUPT:  Damaged,
	sqlite3.SQLITE_NOTADB:   Damaged,
	sqlite3.SQLITE_IOERR:    Unreadable,
	sqlite3.SQLITE_CANTOPEN: Unreadable,
	sqlite3.SQLITE_PERM:     Unreadable,
}

// postgresFaults goes by the name of a condition or, failing that, of its class.
var postgresFaults = map[string]Diagnosis{
	"disk_full":                           Full,
	"lock_not_available":                  Locked,
	"deadlock_detected":                   Locked,
	"read_only_sql_transaction":           ReadOnly,
	"feature_not_supported":               ReadOnly, // a standby's answer to BEGIN READ WRITE
	"data_corrupted":                      Damaged,
	"index_corrupted":                     Damaged,
	"undefined_table":                     Damaged,
	"system_error":                        Unreadable,
	"connection_exception":                Unreachable,
	"admin_shutdown":                      Unreachable,
	"crash_shutdown":                      Unreachable,
	"cannot_connect_now":                  Unreachable,
	"insufficient_resources":              Overloaded,
	"invalid_authorization_specification": Denied,
	"invalid_catalog_name":                Denied,
	"insufficient_privilege":              Denied,
}

// Diagnose explains an error that is known to be the store's, such as Open's.
func Diagnose(err error) Diagnosis {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault.Diagnosis
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return cmp.Or(sqliteFaults[failure.Code()&0xff], Unexplained)
	}
	if failure, ok := errors.AsType[*pq.Error](err); ok {
		return cmp.Or(postgresFaults[failure.Code.Name()], postgresFaults[failure.Code.Class().Name()], Unexplained)
	}
	_, onNetwork := errors.AsType[*net.OpError](err)
	_, onDisk := errors.AsType[*fs.PathError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted, errors.Is(err, pq.ErrSSLNotSupported):
		return Unverified
	case onNetwork, errors.Is(err, driver.ErrBadConn), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return Unreachable
	case errors.Is(err, syscall.ENOSPC):
		return Full
	case onDisk:
		return Unreadable
	}
	return Unexplained
}

// asFault takes a driver's error. Nil stays nil.
func asFault(err error) error {
	if err == nil {
		return nil
	}
	return &Fault{Diagnose(err), err}
}

// ProbeFile says whether a file is a SQLite store, in any format. It changes nothing.
func ProbeFile(ctx context.Context, path string) error {
	if file, err := os.Stat(path); err == nil && file.Size() == 0 {
		return errHollow
	}
	err := askFile(ctx, path, new(int), "SELECT 1 FROM sqlite_schema WHERE name = 'write_check'")
	if errors.Is(err, ErrNotFound) {
		return errHollow
	}
	return err
}

func askFile(ctx context.Context, path string, into any, query string) error {
	db, err := sqlx.Open("sqlite", fileURL(path)+"?mode=ro&_pragma=busy_timeout(2000)")
	if err != nil {
		return asFault(err)
	}
	defer db.Close()
	return statements{ctx, db}.get(into, query)
}
