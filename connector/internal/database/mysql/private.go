package mysql

import (
	"database/sql/driver"
	"reflect"
	"unsafe"
)

// field is a column's description, which the driver keeps to itself.
// The build or the value tests fail if an upgrade of the driver moves the parts that this file reads.
type field struct {
	wireType      byte
	flags, length uint64
	// places are a time's. One that was computed from text or a float has "not fixed", as 31 or 39, and gets all six.
	places int
}

func privateFields(rows driver.Rows) []field {
	private := reflect.ValueOf(rows).Elem().FieldByName("rs").FieldByName("columns")
	fields := make([]field, private.Len())
	for i := range fields {
		get := func(name string) uint64 { return private.Index(i).FieldByName(name).Uint() }
		fields[i] = field{wireType: byte(get("fieldType")), flags: get("flags"), length: get("length"), places: int(min(get("decimals"), 6))}
	}
	return fields
}

// packets returns a result's rows as the server sent them, each valid until the next, and then io.EOF.
// The driver's own Next allocates for every cell, which was two thirds of the time spent on a large result.
func packets(rows driver.Rows) func() ([]byte, error) {
	private := reflect.ValueOf(rows).Elem().FieldByName("mysqlRows").Addr().UnsafePointer()
	return func() ([]byte, error) { return readRowPacket(private, true) }
}

//go:linkname readRowPacket github.com/go-sql-driver/mysql.(*mysqlRows).readRowPacket
func readRowPacket(rows unsafe.Pointer, binary bool) ([]byte, error)
