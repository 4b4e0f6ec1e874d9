package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"reckon/connector/internal/database/dsn"
	"reckon/protocol"
)

const tlsQuestion = `%s. How should Reckon connect?
  a file's path  verify it with the authority in that PEM file
  require        encrypt, without checking who answers
  disable        send rows in clear text
TLS`

// Unverified is why a trial could not verify the database, if nobody has chosen how to connect to it.
func (d *Draft) Unverified(checks []protocol.Check) (cause string) {
	at := slices.IndexFunc(checks, func(c protocol.Check) bool { return c.Code == "database.tls" && c.Status == protocol.CheckFailed })
	if at < 0 || !d.Target.TLSAssumed {
		return ""
	}
	return checks[at].Detail
}

// ChooseTLS asks a person what to do about that cause. A script is told the flags, since no default is safe.
func ChooseTLS(ctx context.Context, in io.Reader, out io.Writer, cause string, a *Answers) error {
	return converse(ctx, in, out, func(p *prompter) error {
		answer := ""
		if p.terminal != nil {
			answer = p.askUntil(fmt.Sprintf(tlsQuestion, cause), "", checkTLS)
		}
		switch {
		case answer == "":
			return fmt.Errorf("nothing was written. %s. A database on another machine needs verified TLS, so add one of these: "+
				"--database-ca-file ca.pem to trust its certificate's authority, --sslmode require to encrypt without checking who answers, "+
				"or --sslmode disable to send rows in clear text", cause)
		case isUnverifiedMode(answer):
			a.SSLMode = strings.ToLower(answer)
		default:
			a.DatabaseCAFile = answer
		}
		return p.err
	})
}

func isUnverifiedMode(answer string) bool {
	return slices.Contains([]dsn.TLSMode{dsn.TLSRequire, dsn.TLSDisable}, dsn.TLSMode(strings.ToLower(answer)))
}

func checkTLS(answer string) error {
	if _, err := os.Stat(answer); err != nil && answer != "" && !isUnverifiedMode(answer) {
		return errors.New("give require, disable or the path of a file that exists, or nothing to stop")
	}
	return nil
}
