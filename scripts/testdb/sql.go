package main

import (
	"database/sql"
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/cobra"

	"reckon/scripts/testdb/dbserver"
)

func sqlCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sql URL",
		Short: "Run the statements on standard input, and print the last result as arrays of strings and nulls",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			statements, err := io.ReadAll(os.Stdin)
			if err != nil {
				return err
			}
			db, err := dbserver.Connect(args[0])
			if err != nil {
				return err
			}
			defer db.Close()
			rows, err := db.QueryContext(cmd.Context(), string(statements))
			if err != nil {
				return err
			}
			defer rows.Close()
			var result [][]*string
			for more := true; more; more = rows.NextResultSet() {
				if result, err = readResult(rows); err != nil {
					return err
				}
			}
			if err := rows.Err(); err != nil {
				return err
			}
			return json.NewEncoder(os.Stdout).Encode(result)
		},
	}
}

func readResult(rows *sql.Rows) ([][]*string, error) {
	result := [][]*string{}
	for rows.Next() {
		names, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		row, cells := make([]*string, len(names)), make([]any, len(names))
		for i := range row {
			cells[i] = &row[i]
		}
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		result = append(result, row)
	}
	return result, rows.Err()
}
