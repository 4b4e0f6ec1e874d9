package config

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const day = 24 * time.Hour

func (t *table) text(key string) string { return t.expanded(key, verbatim) }

// address reads a URL or connection string, in which a ${NAME} is escaped to suit its place.
func (t *table) address(key string) string { return t.expanded(key, escapeForAddress) }

func (t *table) expanded(key string, escape escaper) string {
	template, _ := get[string](t, key, "text in quotes")
	return t.expand(key, template, escape)
}

func (t *table) expand(key, template string, escape escaper) string {
	text, err := t.doc.variables.expand(template, escape)
	if err != nil {
		t.reject(key, "%v", err)
	}
	return text
}

// list reads texts that each match pattern; want describes them.
func (t *table) list(key string, pattern *regexp.Regexp, want string) []string {
	items, _ := get[[]any](t, key, want)
	var texts []string
	for _, item := range items {
		template, _ := item.(string)
		text := t.expand(key, template, verbatim)
		if !pattern.MatchString(text) {
			t.reject(key, "must be %s", want)
		}
		texts = append(texts, text)
	}
	return texts
}

func (t *table) flag(key string, fallback bool) bool {
	if value, ok := get[bool](t, key, "true or false, without quotes"); ok {
		return value
	}
	return fallback
}

func (t *table) choice(key string, choices ...string) string {
	value := t.text(key)
	if t.has(key) && !slices.Contains(choices, value) {
		t.reject(key, `must be one of "%s". The nearest is %q`, strings.Join(choices, `", "`), nearest(value, choices))
	}
	return value
}

func (t *table) count(key string, fallback, most int) int {
	value, ok := get[int64](t, key, "a whole number, without quotes")
	if !ok {
		return fallback
	}
	if value < 1 || value > int64(most) {
		t.reject(key, "must be from 1 to %d", most)
	}
	return int(value)
}

// A comma is refused, since "1,5MB" and "1,500KB" read differently from one country to the next.
var sizePattern = regexp.MustCompile(`(?i)^\d+(\.\d+)? ?([kmg]i?)?b$`)

func (t *table) size(key string, fallback, most int64) int64 {
	const want = `a size in quotes, such as "500KB" or "5MB"`
	template, ok := get[string](t, key, want)
	if !ok {
		return fallback
	}
	text := t.expand(key, template, verbatim)
	if !sizePattern.MatchString(text) {
		t.reject(key, "must be %s", want)
		return 0
	}
	// ParseBytes goes through a float, and makes 8.2MB one byte short.
	size, err := humanize.ParseBigBytes(text)
	if err != nil || !size.IsInt64() || size.Int64() < 1 || size.Int64() > most {
		t.reject(key, "must be from 1 B to %s", humanize.Bytes(uint64(most)))
		return 0
	}
	return size.Int64()
}

func (t *table) duration(key string, fallback, most time.Duration) time.Duration {
	const want = `a time in quotes, such as "500ms", "30s" or "2m"`
	template, ok := get[string](t, key, want)
	if !ok {
		return fallback
	}
	value, err := time.ParseDuration(t.expand(key, template, verbatim))
	if err != nil {
		t.reject(key, "must be %s", want)
	} else if value < time.Millisecond || value > most {
		t.reject(key, "must be from 1ms to %.0fm", most.Minutes())
	}
	return value
}

// days takes no other unit: "6m" meant as months would delete records after six minutes.
func (t *table) days(key string) time.Duration {
	const want = `a number of days from "1d" to "36500d", in quotes. Leave it out to keep records for ever`
	template, ok := get[string](t, key, want)
	if !ok {
		return 0
	}
	digits, hasUnit := strings.CutSuffix(t.expand(key, template, verbatim), "d")
	days, err := strconv.Atoi(digits)
	if !hasUnit || err != nil || days < 1 || days > 36500 {
		t.reject(key, "must be %s", want)
	}
	return time.Duration(days) * day
}

func (t *table) url(key string, schemes ...string) string {
	text := t.address(key)
	if text == "" {
		return ""
	}
	if parsed, err := url.Parse(text); err != nil || !slices.Contains(schemes, parsed.Scheme) || parsed.Host == "" {
		t.reject(key, "must be a URL that starts with %s://. A password with punctuation belongs in a ${NAME}",
			strings.Join(schemes, ":// or "))
		return ""
	}
	return text
}

// location reads a path, relative to the document.
func (t *table) location(key string) string {
	path := t.text(key)
	if strings.ContainsAny(path, "\b\t\n\f\r") {
		t.reject(key, `has a backslash that was read as an escape. Put a Windows path in single quotes: 'C:\temp'`)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(t.doc.path), path)
}

// file reads the path of a file that exists.
func (t *table) file(key string) string {
	path := t.location(key)
	if path == "" {
		return ""
	}
	// The path is not quoted: people paste a key's contents where its path belongs.
	if info, err := os.Stat(path); os.IsPermission(err) {
		t.reject(key, "names a file that this user may not reach. Check the permissions of its folders")
	} else if err != nil || info.IsDir() {
		t.reject(key, "names no file. A relative path starts from %s", filepath.Dir(t.doc.path))
	}
	if t.faulted[key] {
		return ""
	}
	t.doc.noteFile(path)
	return path
}
