// Package mysql is the engine for MySQL and MariaDB.
package mysql

import (
	"regexp"
	"strings"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

// Engine describes MySQL and MariaDB.
var Engine = &engine.Descriptor{
	Syntax: dsn.Syntax{
		Name:           "mysql",
		Product:        "MySQL",
		Schemes:        []string{"mysql", "mysql2", "mariadb"},
		Port:           "3306",
		TellingOptions: []string{"uid", "user"},
		HasCollation:   true,
		OwnForm:        readDriverForm,
		Harmless: []string{
			"connectionattributes", "connectionreset", "autoreconnect", "checkconnliveness",
			"cacheprepstmts", "prepstmtcachesize", "prepstmtcachesqllimit", "useserverprepstmts", "interpolateparams",
			"usecursorfetch", "rewritebatchedstatements", "maxallowedpacket", "compress", "usecompression",
			"useunicode", "parsetime", "loc", "servertimezone", "connectiontimezone",
			"uselegacydatetimecode", "zerodatetimebehavior", "convertzerodatetime", "allowzerodatetime", "tinyint1isbit",
			"tinyint1isbool", "treattinyasboolean", "allowpublickeyretrieval", "allownativepasswords", "allowuservariables",
		},
		Unsafe: []string{
			"multistatements", "allowmultiqueries", "multiplestatements", "allowallfiles", "allowloadlocalinfile",
			"allowloadlocalinfileinpath", "allowlocalinfile", "allowurlinlocalinfile", "localinfile",
			"allowcleartextpasswords", "allowoldpasswords", "allowfallbacktoplaintext", "sessionvariables", "initcommand",
			"sqlmode",
		},
	},
	Dialect:          dialect,
	Writing:          writing,
	Connect:          connect,
	DatabaseIsSchema: true,
	AccountSQL:       account,
	Hints: "The database is MySQL or MariaDB. Quote names with backticks. There is no FULL JOIN or FILTER, and CONVERT_TZ " +
		"takes a named zone only if the server has zone tables. The session is in the business's time zone, so CURDATE(), NOW(), " +
		"DATE() of a TIMESTAMP and literals already mean its days. A TIMESTAMP still reaches you in UTC, but a DATETIME, such as NOW() or " +
		"FROM_UNIXTIME(), keeps its wall clock. A stored DATETIME is not converted, so check whether it holds UTC.",
}

// The password runs to the last @ that a network follows, so it needs no escaping.
var driverForm = regexp.MustCompile(`(?s)^(?:mysql://)?(?:(.*)@)?(tcp[46]?|unix)\(([^()]*)\)/([^?]*)\??(.*)$`)

// readDriverForm reads go-sql-driver's user:password@tcp(host:port)/database?options.
func readDriverForm(text string) (dsn.Parts, bool) {
	match := driverForm.FindStringSubmatch(text)
	if match == nil {
		return dsn.Parts{}, false
	}
	parts := dsn.Parts{Address: match[3], Database: match[4], Query: match[5]}
	parts.User, parts.Password, _ = strings.Cut(match[1], ":")
	if match[2] == "unix" {
		parts.Socket = parts.Address
	}
	return parts, true
}
