package setup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"reckon/connector/internal/agent/providers"
)

const noProvider = "none"

// Interview asks for the connection string, and for whatever else the flags left out.
// Prompts go to out, and the answers may come from a terminal or a pipe.
func Interview(ctx context.Context, in io.Reader, out io.Writer, a *Answers) error {
	return converse(ctx, in, out, func(p *prompter) error { return p.interview(a) })
}

func converse(ctx context.Context, in io.Reader, out io.Writer, talk func(*prompter) error) error {
	p := &prompter{lines: bufio.NewScanner(in), out: out}
	if file, ok := in.(*os.File); ok {
		if state, err := term.GetState(int(file.Fd())); err == nil {
			p.terminal = file
			// Ctrl-C at a hidden prompt would otherwise leave the terminal without its echo.
			defer func() { _ = term.Restore(int(file.Fd()), state) }()
		}
	}
	done := make(chan error, 1)
	go func() { done <- talk(p) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errors.New("stopped; nothing was written")
	}
}

func (p *prompter) interview(a *Answers) error {
	a.Connection = p.secret("Connection string, such as postgres://user:password@host/database (not shown)")
	if a.Connection == "" {
		return errors.Join(p.err, errors.New("no connection string was given. Paste one at the prompt, or use --connection"))
	}
	if a.Provider == "" {
		a.Provider = strings.ToLower(p.ask("Model provider: anthropic, openai (or any server like it) or none", noProvider))
	}
	if a.Provider == "openai" && a.BaseURL == "" {
		a.BaseURL = p.ask("Server's base URL, if it is not OpenAI's own", "")
	}
	if fallback := providers.DefaultModel(a.Provider); fallback != "" {
		if a.BaseURL != "" {
			fallback = ""
		}
		if a.Model == "" {
			a.Model = p.ask("Model", fallback)
		}
		if a.APIKey == "" {
			a.APIKey = p.secret("API key (not shown)")
		}
	}
	p.conventions(a)
	return p.err
}

type prompter struct {
	// terminal is nil when the answers are piped.
	terminal *os.File
	lines    *bufio.Scanner
	out      io.Writer
	err      error
}

func (p *prompter) ask(question, fallback string) string {
	if fallback != "" {
		question += " [" + fallback + "]"
	}
	fmt.Fprintf(p.out, "%s: ", question)
	if p.lines.Scan(); p.terminal == nil {
		fmt.Fprintln(p.out) // Nobody pressed Enter.
	}
	p.err = cmp.Or(p.err, p.lines.Err())
	return cmp.Or(strings.TrimSpace(p.lines.Text()), fallback)
}

// askUntil lets a person try again. A script's wrong answer is an error, and is not repeated: it may be a key on the wrong line.
func (p *prompter) askUntil(question, fallback string, check func(string) error) string {
	for {
		answer := p.ask(question, fallback)
		err := check(answer)
		if err == nil || p.terminal == nil {
			p.err = cmp.Or(p.err, err)
			return answer
		}
		fmt.Fprintf(p.out, "Try again: %v.\n", err)
	}
}

func (p *prompter) secret(question string) string {
	if p.terminal == nil {
		return p.ask(question, "")
	}
	fmt.Fprintf(p.out, "%s: ", question)
	answer, err := term.ReadPassword(int(p.terminal.Fd()))
	fmt.Fprintln(p.out)
	p.err = cmp.Or(p.err, err)
	return strings.TrimSpace(string(answer))
}
