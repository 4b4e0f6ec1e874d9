package sqlite

import (
	"cmp"
	"strings"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

func (s *backend) Stream(query guard.Statement, encoder *values.Encoder) error {
	err := s.checkQuotedNames(query)
	if err == nil {
		err = s.run(query, encoder)
	}
	s.noteZone(encoder)
	return s.undisturbed(err)
}

func (s *backend) run(query guard.Statement, encoder *values.Encoder) error {
	prepared, err := s.prepare(query.SQL, query.Args)
	if err != nil {
		return err
	}
	defer prepared.close()
	columns := prepared.columns()
	if err := encoder.Begin(columns); err != nil {
		return err
	}
	kinds := make([]database.Kind, len(columns))
	for {
		more, err := prepared.step()
		if err != nil {
			return err
		}
		if !more {
			break
		}
		for i := range kinds {
			kinds[i] = widen(kinds[i], prepared.encode(int32(i), encoder))
		}
		if err := encoder.EndRow(); err != nil {
			return err
		}
	}
	for i, kind := range kinds {
		encoder.SetKind(i, cmp.Or(kind, database.KindText))
	}
	return nil
}

func (s *statement) columns() []database.Column {
	columns := make([]database.Column, sqlite3.Xsqlite3_column_count(s.thread, s.handle))
	for i := range columns {
		columns[i].Name = libc.GoString(sqlite3.Xsqlite3_column_name(s.thread, s.handle, int32(i)))
		columns[i].Type = strings.ToLower(libc.GoString(sqlite3.Xsqlite3_column_decltype(s.thread, s.handle, int32(i))))
		columns[i].Declared = declared(columns[i].Type)
	}
	return columns
}

// encode writes a value as it is stored, whatever its column was declared to be. NULL has no kind.
func (s *statement) encode(column int32, encoder *values.Encoder) database.Kind {
	switch sqlite3.Xsqlite3_column_type(s.thread, s.handle, column) {
	case sqlite3.SQLITE_INTEGER:
		encoder.Cell().Int(sqlite3.Xsqlite3_column_int64(s.thread, s.handle, column))
		return database.KindInteger
	case sqlite3.SQLITE_FLOAT:
		encoder.Cell().Float(sqlite3.Xsqlite3_column_double(s.thread, s.handle, column), 64)
		return database.KindFloat
	case sqlite3.SQLITE_TEXT:
		encoder.Cell().Text(s.bytes(column, sqlite3.Xsqlite3_column_text(s.thread, s.handle, column)))
		return database.KindText
	case sqlite3.SQLITE_BLOB:
		encoder.Cell().Binary(s.bytes(column, sqlite3.Xsqlite3_column_blob(s.thread, s.handle, column)))
		return database.KindBinary
	}
	encoder.Null()
	return ""
}

// widen gives the kind of a column that holds both. A NUMERIC column stores 2.00 as an integer and 2.50 as a float.
func widen(a, b database.Kind) database.Kind {
	switch {
	case a == b, a == "", b == "":
		return cmp.Or(a, b)
	case isNumber(a) && isNumber(b):
		return database.KindFloat
	}
	return database.KindMixed
}

func isNumber(kind database.Kind) bool {
	return kind == database.KindInteger || kind == database.KindFloat
}
