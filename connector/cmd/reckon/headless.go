package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"reckon/connector/internal/headless"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

var fileMakers = map[string]func(*headless.Result, context.Context) (headless.File, error){
	".html": (*headless.Result).Page,
	".pdf":  (*headless.Result).PDF,
	".xlsx": (*headless.Result).Workbook,
}

// outputFiles are the paths that --out names.
type outputFiles []string

func (o *outputFiles) addFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(o), "out", nil, "also save it as `FILE`, which ends in .html, .pdf or .xlsx; repeat for more")
}

func endingOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// check finds a mistake before any query has run.
func (o outputFiles) check() error {
	for _, path := range o {
		if fileMakers[endingOf(path)] == nil {
			return fmt.Errorf("--out %s must end in .html, .pdf or .xlsx", path)
		}
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("--out %s is in no folder that can be reached; make the folder first", path)
		}
	}
	return nil
}

func (o outputFiles) write(cmd *cobra.Command, result *headless.Result) error {
	for _, path := range o {
		file, err := fileMakers[endingOf(path)](result, cmd.Context())
		if err != nil {
			return err
		}
		if err := replaceFile(path, file.Content); err != nil {
			return fmt.Errorf("save %s: %w", path, err)
		}
	}
	return nil
}

// replaceFile leaves the old file or the whole new one, which no more people may read.
func replaceFile(path string, content []byte) error {
	mode := os.FileMode(0o666)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
	}
	draft := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, content, mode); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// forTerminal words an error for whoever runs the connector, who may see what a browser said of its failure.
func forTerminal(ctx context.Context, err error) error {
	switch start, unstarted := errors.AsType[*headless.StartError](err); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return errors.New("stopped")
	case unstarted:
		return fmt.Errorf("the browser would not start: %w\n%s", start.Cause, start.Remedy)
	}
	return errors.New(reference.Harmless(err.Error(), "\n"))
}

func hasCode(err error, code protocol.ProblemCode) bool {
	problem, ok := errors.AsType[*protocol.Problem](err)
	return ok && problem.Code == code
}
