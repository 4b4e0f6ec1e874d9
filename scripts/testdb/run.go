package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"reckon/scripts/testdb/dbserver"
)

func runCommand() *cobra.Command {
	var oracle, pgBouncer, trino bool
	cmd := &cobra.Command{
		Use:   "run -- COMMAND...",
		Short: "Run a command with RECKON_TEST_POSTGRES and RECKON_TEST_MYSQL set, starting any server that is not",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var postgres, mysql, cluster stack
			defer func() { err = errors.Join(err, cluster.close(), postgres.close(), mysql.close()) }()
			var starting errgroup.Group
			starting.Go(func() error { return postgres.startPostgres(pgBouncer) })
			starting.Go(func() error { return mysql.startMySQL(cmd.Context(), oracle) })
			if err := starting.Wait(); err != nil {
				return err
			}
			if trino {
				if err := cluster.startTrino(); err != nil {
					return err
				}
			}
			return attached(cmd.Context(), args[0], args[1:]...).Run()
		},
	}
	cmd.Flags().BoolVar(&oracle, "oracle", false, "use Oracle's MySQL, installed under .tools with micromamba")
	cmd.Flags().BoolVar(&pgBouncer, "pgbouncer", false, "put PgBouncer, in transaction mode, in front of PostgreSQL")
	cmd.Flags().BoolVar(&trino, "trino", false, "also start the Trino that scripts/setup/trino.sh installs, and set RECKON_TEST_TRINO")
	return cmd
}

// stack is the servers started for one engine. The last is the one that tests talk to.
type stack []*dbserver.Server

func (s *stack) startPostgres(pgBouncer bool) error {
	if err := s.ensure("postgres"); err != nil || !pgBouncer {
		return err
	}
	return s.push("postgres", func() (*dbserver.Server, error) {
		return dbserver.StartPgBouncer(os.Getenv(dbserver.Variable("postgres")))
	})
}

func (s *stack) startMySQL(ctx context.Context, oracle bool) error {
	if !oracle {
		return s.ensure("mysql")
	}
	mysqld, err := installOracleMySQL(ctx)
	if err != nil {
		return err
	}
	if err := os.Setenv(dbserver.OracleVariable, mysqld); err != nil {
		return err
	}
	return s.push("mysql", func() (*dbserver.Server, error) { return dbserver.Start("mysql") })
}

func (s *stack) startTrino() error {
	prefix, err := filepath.Abs(filepath.Join(".tools", "trino"))
	if err != nil {
		return err
	}
	err = s.push("trino", func() (*dbserver.Server, error) {
		return dbserver.StartTrino(prefix, os.Getenv(dbserver.Variable("postgres")))
	})
	if err != nil {
		return err
	}
	return os.Setenv(dbserver.Variable("trino_tls"), (*s)[0].SecureURL)
}

func (s *stack) ensure(engine string) error {
	if os.Getenv(dbserver.Variable(engine)) != "" {
		return nil
	}
	return s.push(engine, func() (*dbserver.Server, error) { return dbserver.Start(engine) })
}

func (s *stack) push(engine string, start func() (*dbserver.Server, error)) error {
	server, err := start()
	if err != nil {
		return err
	}
	*s = append(*s, server)
	return os.Setenv(dbserver.Variable(engine), server.URL)
}

func (s *stack) close() (err error) {
	for _, server := range *s {
		err = errors.Join(err, server.Close())
	}
	return err
}

func installOracleMySQL(ctx context.Context) (string, error) {
	prefix, err := filepath.Abs(filepath.Join(".tools", "mysql"))
	if err != nil {
		return "", err
	}
	mysqld := filepath.Join(prefix, "bin", "mysqld")
	if _, err := os.Stat(mysqld); err == nil {
		return mysqld, nil
	}
	install := attached(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", "mysql-server")
	if err := install.Run(); err != nil {
		return "", fmt.Errorf("installing Oracle's MySQL needs micromamba (https://mamba.readthedocs.io): %w", err)
	}
	return mysqld, nil
}

// attached shares this process's terminal, and gets time to clean up when interrupted.
func attached(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}
