package checkout

import (
	"bufio"
	"context"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// running bounds the git processes of the whole connector, since each takes every core.
var running = make(chan struct{}, 4)

// command is git, with nothing of the service's environment, and with no way for the repository to name a program or another folder.
// Naming the repository also lets git read one that another account owns. It otherwise refuses for fear of just those settings.
func (c *Checkout) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--git-dir", filepath.Join(c.top, ".git"), "--work-tree", c.top, "--no-pager", "--literal-pathspecs",
		"-c", "core.fsmonitor=", "-c", "grep.fullName=false", "-c", "grep.fallbackToNoIndex=false",
	}, args...)...)
	cmd.Dir = c.root.Name()
	// With no protocol allowed, a partial clone fetches nothing.
	cmd.Env = []string{"HOME=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C.UTF-8"}
	return cmd
}

// records yields what git prints between NULs. Git is ended as soon as the caller has enough.
func (c *Checkout) records(ctx context.Context, args ...string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		select {
		case running <- struct{}{}:
			defer func() { <-running }()
		case <-ctx.Done():
			yield("", ctx.Err())
			return
		}
		var complaint strings.Builder
		cmd := c.command(ctx, args...)
		cmd.Stderr = &complaint
		out, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			yield("", err)
			return
		}
		for reader := bufio.NewReader(out); ctx.Err() == nil; {
			record, err := reader.ReadString(0)
			if err != nil {
				break
			}
			if !yield(strings.TrimSuffix(record, "\x00"), nil) {
				_, _ = cmd.Process.Kill(), cmd.Wait()
				return
			}
		}
		// Status 1 is a search that found nothing.
		if err := cmd.Wait(); ctx.Err() != nil {
			yield("", ctx.Err())
		} else if err != nil && cmd.ProcessState.ExitCode() != 1 {
			yield("", fmt.Errorf("git: %w: %.300s", err, strings.TrimSpace(complaint.String())))
		}
	}
}

// tracked yields the names of the ordinary files at or under a path, leaving out links, submodules and secrets.
func (c *Checkout) tracked(ctx context.Context, under string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for record, err := range c.records(ctx, "ls-files", "-z", "--stage", "--", under) {
			_, name, _ := strings.Cut(record, "\t")
			if (err != nil || strings.HasPrefix(record, "100") && isPlain(name) && !isSecret(name)) && !yield(name, err) {
				return
			}
		}
	}
}

// holding yields the names of the tracked files in which a line has all the words, in any case. With --text, no attribute has a say.
func (c *Checkout) holding(ctx context.Context, words []string, under string) iter.Seq2[string, error] {
	args := strings.Fields("grep -z --files-with-matches --ignore-case --fixed-strings " +
		"--text --no-textconv --no-color --no-recurse-submodules")
	for at, word := range words {
		if at > 0 {
			args = append(args, "--and")
		}
		args = append(args, "-e", word)
	}
	return c.records(ctx, append(args, "--", under)...)
}
