package config

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"strings"
)

// variables are those of the env_file. The process's environment comes first.
type variables map[string]string

var (
	assignment  = regexp.MustCompile(`^(?:export\s+)?([A-Za-z_]\w*)\s*=(.*)$`)
	placeholder = regexp.MustCompile(`\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?`)
	comment     = regexp.MustCompile(`\s#`)
	quotedValue = regexp.MustCompile(`^(?:'(.*)'|"(.*)")$`)
)

// readVariables reads NAME=value lines. Values are literal: dotenv libraries
// expand a $ and unescape a backslash, which quietly changes a password.
func readVariables(path string) (variables, error) {
	text, err := readText(path, maxFileBytes)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w. Run this as the file's owner, or with sudo", err)
	} else if err != nil {
		return nil, err
	}
	found := variables{}
	for index, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, problem := parseAssignment(line)
		if _, twice := found[name]; twice {
			problem = name + " is set twice. Remove one"
		}
		if problem != "" {
			return nil, &Mistake{path, index + 1, problem}
		}
		found[name] = value
	}
	return found, nil
}

func parseAssignment(line string) (name, value, problem string) {
	match := assignment.FindStringSubmatch(line)
	if match == nil {
		return "", "", "expected NAME=value"
	}
	name, value = match[1], strings.TrimSpace(match[2])
	if quoted := quotedValue.FindStringSubmatch(value); quoted != nil {
		return name, quoted[1] + quoted[2], ""
	}
	if strings.IndexAny(value, `'"“‘`) == 0 || comment.MatchString(match[2]) {
		problem = "cannot tell where the value of " + name + " ends. Put it in straight quotes, and any comment on its own line"
	}
	return name, value, problem
}

// An escaper prepares a value for its place between two parts of a template.
type escaper func(value, before, after string) string

func verbatim(value, _, _ string) string { return value }

func (v variables) expand(template string, escape escaper) (string, error) {
	var text strings.Builder
	done := 0
	for _, match := range placeholder.FindAllStringSubmatchIndex(template, -1) {
		start, end := match[0], match[1]
		text.WriteString(template[done:start])
		done = end
		if template[start:end] == "$${" {
			text.WriteString("${")
			continue
		}
		if match[2] < 0 {
			return "", errors.New("has a ${ that is not a ${NAME}. For those two characters themselves, write $${")
		}
		name := template[match[2]:match[3]]
		value, ok := os.LookupEnv(name)
		if fromFile, inFile := v[name]; inFile && value == "" {
			value, ok = fromFile, true
		}
		if !ok {
			return "", fmt.Errorf("needs ${%s}, which is not set. Add %[1]s=… to the env_file, or to the environment", name)
		}
		text.WriteString(escape(value, template[:start], template[end:]))
		if text.Len() > maxValueBytes {
			break
		}
	}
	text.WriteString(template[done:])
	if text.Len() > maxValueBytes {
		return "", fmt.Errorf("is longer than %d bytes", maxValueBytes)
	}
	return text.String(), nil
}

const maxValueBytes = 16_000

func (v variables) isBlank(template string) bool {
	text, err := v.expand(template, verbatim)
	return err == nil && strings.TrimSpace(text) == ""
}

// escapeForAddress lets a password hold any character, in whichever form of connection string it is used.
func escapeForAddress(value, before, after string) string {
	// The MySQL driver's user:password@tcp(host) takes a password as it is, even after mysql://.
	if _, rest, isURL := strings.Cut(before, "://"); isURL && !strings.Contains(after, "@tcp(") {
		authority, _, _ := strings.Cut(after, "/")
		inLogin := !strings.ContainsAny(rest, "/@") && strings.Contains(authority, "@")
		inParameter := strings.Contains(rest, "?") && strings.HasSuffix(before, "=")
		if inLogin || inParameter {
			return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		}
		return value
	}
	libpq := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	switch semicolons := strings.Contains(before+after, ";"); {
	case semicolons && strings.HasSuffix(before, "=") && (after == "" || after[0] == ';'):
		return `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
	case !semicolons && strings.HasSuffix(before, "=") && (after == "" || after[0] == ' '):
		return "'" + libpq.Replace(value) + "'"
	case !semicolons && strings.HasSuffix(before, "='"):
		return libpq.Replace(value)
	}
	return value
}
