package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"reckon/scripts/testdb/dbserver"
)

func createCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "create ENGINE",
		Short:     "Print the URL of a new, empty database",
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []string{"postgres", "mysql", "sqlite"},
		RunE: func(_ *cobra.Command, args []string) error {
			address, err := create(args[0])
			if err == nil {
				fmt.Println(address)
			}
			return err
		},
	}
}

func create(engine string) (string, error) {
	if engine == "sqlite" {
		file, err := os.CreateTemp("", "testdb*.db")
		if err != nil {
			return "", err
		}
		return "sqlite:" + file.Name(), file.Close()
	}
	server, err := dbserver.Shared(engine)
	if err != nil {
		return "", err
	}
	return dbserver.Create(server)
}
