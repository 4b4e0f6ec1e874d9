package environment

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// readOpenColumns writes its own SQL from the catalog's names, so that no alias or expression can borrow a column's permission.
// A column that cannot be read is left out, and `reckon health` says why.
func readOpenColumns(ctx context.Context, db database.Database, names []string, timeout time.Duration) (open []database.OpenColumn) {
	for _, name := range names {
		table, column, err := FindColumn(ctx, db, name)
		if err != nil {
			continue
		}
		sql := fmt.Sprintf("SELECT DISTINCT %[1]s FROM %[2]s WHERE %[1]s IS NOT NULL ORDER BY 1 LIMIT %[3]d", column, table, protocol.MaxDirectRows+1)
		if result, err := db.Query(ctx, database.Query{SQL: sql, Timeout: timeout}, nil); err == nil {
			open = append(open, database.OpenColumn{Name: table + "." + column, Entry: name, Values: result})
		}
	}
	return open
}

// FindColumn turns an entry of open_columns, such as orders.status, into the names that SQL takes.
func FindColumn(ctx context.Context, db database.Database, name string) (table, column string, _ error) {
	dot := strings.LastIndexByte(name, '.')
	found, err := db.DescribeTables(ctx, []string{name[:dot]})
	if err != nil {
		return "", "", err
	}
	described := found.Tables[0]
	// A look-up also finds orders in a schema off the search path, which the administrator may not have meant.
	if strings.Contains(described.Name, ".") && !strings.Contains(name[:dot], ".") {
		return "", "", fmt.Errorf("the table's name is %s", described.Name)
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if at := slices.IndexFunc(described.Columns, func(c database.TableColumn) bool {
			return same(database.Unquoted(c.Name), database.Unquoted(name[dot+1:]))
		}); at >= 0 {
			return described.Name, described.Columns[at].Name, nil
		}
	}
	return "", "", fmt.Errorf("%s has no column %s that this account may read", described.Name, name[dot+1:])
}
