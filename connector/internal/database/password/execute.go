package password

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"reckon/connector/internal/database"
)

// maxBytes leaves room for an Entra token with many groups.
const maxBytes = 16_000

const tryIt = "Run it as the service's account to see why."

// execute drops the program's stderr, where a trace or a debug log would show the password.
func (c *Command) execute() (string, error) {
	ctx, stop := context.WithTimeout(context.Background(), c.limit)
	defer stop()
	printed := &output{stop: stop}
	program := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	// WaitDelay is for a helper that the program leaves running, with its output still open.
	program.Dir, program.Stdout, program.WaitDelay = c.dir, printed, time.Second
	endWithChildren(program)
	if program.Start() != nil {
		return "", failed("could not be started. Give its program's full path as the first item, and let the service's account run it.")
	}
	err := program.Wait()
	password := strings.Trim(strings.TrimPrefix(string(printed.bytes), "\ufeff"), "\r\n")
	switch {
	case len(printed.bytes) > maxBytes:
		return "", failed("printed more than %d bytes. Have it print only the password.", maxBytes)
	case err != nil && ctx.Err() != nil:
		return "", failed("was stopped after %s, and may have been waiting for a sign-in. %s", c.limit, tryIt)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", failed("failed (%s). %s", program.ProcessState, tryIt)
	case password == "":
		return "", failed("printed nothing. %s", tryIt)
	case strings.ContainsFunc(password, unicode.IsControl) || !utf8.ValidString(password):
		return "", failed("printed something other than one line of UTF-8 text. Have it print only the password, and no JSON.")
	}
	return password, nil
}

func failed(format string, args ...any) error {
	return &database.Error{Fault: database.FaultConnect, Message: "The environment's password_command " + fmt.Sprintf(format, args...)}
}

// output stops a program that prints too much.
type output struct {
	bytes []byte
	stop  func()
}

func (o *output) Write(p []byte) (int, error) {
	if o.bytes = append(o.bytes, p...); len(o.bytes) > maxBytes {
		o.stop()
		return 0, context.Canceled
	}
	return len(p), nil
}
