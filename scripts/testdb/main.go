// Command testdb runs throw-away databases for tests and benchmarks.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "testdb", Short: "Throw-away databases for tests", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(runCommand(), createCommand(), sqlCommand(), serveCommand())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "testdb:", err)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(exit.ExitCode(), 1))
	}
	os.Exit(1)
}
