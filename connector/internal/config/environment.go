package config

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/locale"
	"reckon/protocol"
)

func readEnvironment(name string, t *table) Environment {
	t.require("connection", "Give a connection string, such as postgres://reader:${PASSWORD}@host/database")
	privacy := t.choice("privacy", string(protocol.PrivacyRows), string(protocol.PrivacySummaries), string(protocol.PrivacySealed))
	env := Environment{
		Name:        name,
		Connection:  t.address("connection"),
		Dir:         filepath.Dir(t.doc.path),
		CAFile:      t.file("ca_file"),
		SSLMode:     t.choice("sslmode", "verify-full", "verify-ca", "require", "prefer", "disable"),
		Privacy:     cmp.Or(protocol.Privacy(privacy), protocol.PrivacySummaries),
		Timezone:    readZone(t),
		Currency:    readCurrency(t),
		Locale:      readLocale(t),
		Calendar:    readCalendar(t),
		Notes:       readNotes(t),
		OpenColumns: readOpenColumns(t),
		Export:      t.flag("export", true),
		Resolver:    t.file("resolver"),
		ResolveKey:  t.text("resolve_key"),
		Tenants:     t.file("tenants"),
	}
	env.SSH, env.PasswordCommand = readSSH(t), readPasswordCommand(t)
	if env.Code = t.location("code"); t.has("code") {
		t.require("code", "Name the folder of a git checkout, or remove this line")
	}
	env.SharedSchemas = readSharedSchemas(t)
	env.PrivateColumns = readPrivateColumns(t, env.OpenColumns)
	if t.has("resolver") {
		delete(t.doc.files, env.Resolver) // It is read at each run.
		t.require("resolver", "Name the script, or remove this line")
		env.ResolveKey = cmp.Or(env.ResolveKey, name)
	} else if t.has("resolve_key") {
		t.require("resolver", "A resolve_key needs the script that looks it up")
	}
	if t.has("tenants") {
		delete(t.doc.files, env.Tenants)
		t.require("tenants", "Name the script, or remove this line")
		t.require("resolver", "The keys that the tenants script lists need the script that looks each up")
	}
	if env.ResolveKey == protocol.EveryTenant {
		t.reject("resolve_key", "must be one tenant's key. Each user can choose * for themselves")
	}
	return env
}

const maxOpenColumns = 50

var columnPattern = regexp.MustCompile(`^[^*]+\.[^*.]+$`)

func readOpenColumns(t *table) []string {
	names := t.list("open_columns", columnPattern, `a list of columns, each with its table, such as ["orders.status", "customers.country"]`)
	if len(names) > maxOpenColumns {
		t.reject("open_columns", "can name at most %d columns", maxOpenColumns)
	}
	return names
}

// readZone refuses "Local", which the browser would take for a zone of its own.
func readZone(t *table) *time.Location {
	name := t.text("timezone")
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		t.reject("timezone", `must be an IANA name, such as "Europe/London" or "America/New_York"`)
	}
	return zone
}

func readCurrency(t *table) string {
	code := t.text("currency")
	if code != "" && protocol.Format("money:"+code).Check() != nil {
		t.reject("currency", `must be a code of three capitals, such as "USD" or "EUR"`)
	}
	return code
}

// readLocale also takes de_DE and de-de.
func readLocale(t *table) string {
	if !t.has("locale") {
		return ""
	}
	language, region, _ := strings.Cut(strings.ReplaceAll(t.text("locale"), "_", "-"), "-")
	prefix, names := strings.ToLower(language)+"-", locale.Names()
	switch name := prefix + strings.ToUpper(region); {
	case name == locale.Default:
		return ""
	case slices.Contains(names, name):
		return name
	}
	if alike := slices.DeleteFunc(locale.Names(), func(name string) bool { return !strings.HasPrefix(name, prefix) }); len(alike) > 0 {
		names = alike
	}
	t.reject("locale", "must be a language and a country that Reckon can write for. Use one of %s", strings.Join(names, ", "))
	return ""
}

func readCalendar(t *table) (calendar protocol.Calendar) {
	month, isSet := get[int64](t, "fiscal_year_start", "a month's number without quotes, such as 4 for April")
	if isSet && (month < 1 || month > 12) {
		t.reject("fiscal_year_start", "must be a month's number from 1 to 12, such as 4 for April")
	} else if month > 1 {
		calendar.FiscalYearStart = int(month)
	}
	day := strings.ToLower(t.text("week_start"))
	if (protocol.Calendar{WeekStart: day}).FirstDay() != time.Monday {
		calendar.WeekStart = day
	} else if t.has("week_start") && day != "monday" {
		t.reject("week_start", `must be a day's name in English, such as "monday", "sunday" or "saturday"`)
	}
	return calendar
}

// Conventions are what its figures are formatted by.
func (e Environment) Conventions() protocol.Conventions {
	return protocol.Conventions{Timezone: e.Timezone.String(), Currency: e.Currency, Locale: e.Locale, Calendar: e.Calendar}
}

// readNotes expands no ${NAME}: notes go to the model, and variables hold secrets.
func readNotes(t *table) string {
	notes, _ := get[string](t, "notes", "text in quotes")
	if len(notes) > maxNotesBytes {
		t.reject("notes", "is longer than %d bytes", maxNotesBytes)
	}
	if path := t.file("notes_file"); path != "" {
		var err error
		if notes, err = readText(path, maxNotesBytes); err != nil {
			t.reject("notes_file", "cannot be used: %v", err)
		} else if t.has("notes") {
			t.reject("notes_file", "cannot go with notes. Keep one of them")
		}
	}
	return strings.TrimSpace(notes)
}
