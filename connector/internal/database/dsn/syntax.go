package dsn

import (
	"slices"
	"strings"
)

// Syntax is what is particular to one engine's connection strings.
type Syntax struct {
	// Name is a Target's Engine, and Product is what a message calls it.
	Name, Product string
	// Schemes are in lower case, and include Name. They also serve as values of Engine= and Driver=.
	Schemes []string
	// File is set where the string is SCHEME:PATH. The fields below are for servers.
	File bool

	// Port is the default. If its drivers write name=value pairs, it marks those that name no engine as this one's.
	Port string
	// SpacedPairs and TellingOptions do so when the port does not. The first claims host=… user=…,
	// and the second Host=…;User=… when it has one of these names.
	SpacedPairs    bool
	TellingOptions []string
	// OwnForm reads a form that only this engine has. It may be nil.
	OwnForm func(text string) (Parts, bool)

	// Harmless and Unsafe add its drivers' options to those of options.go. A string for any engine
	// may have them. Like TellingOptions, they are in lower case with no space, _ or -.
	Harmless, Unsafe []string
	// AlwaysOn are those of Unsafe that every session has on, so a string may ask for that.
	// Pinned are the other server settings that a string may not change.
	AlwaysOn, Pinned []string

	DatabaseDefaultsToUser bool
	HasSearchPath          bool
	HasCollation           bool
	// HasServerOptions is set for libpq's options, target_session_attrs and sslnegotiation.
	HasServerOptions bool
	// HasCatalogs is set where a string names a catalog and a schema. A Target's Database is then CATALOG.SCHEMA.
	HasCatalogs bool
	// HasTokens is set where a bearer token can take a password's place.
	HasTokens bool
}

// Parts are what an OwnForm finds. Database and Query are still percent-encoded.
type Parts struct{ User, Password, Address, Socket, Database, Query string }

// Parser reads the connection strings of its engines. Where two could be meant, the earlier is.
type Parser []Syntax

func (p Parser) servers() Parser {
	return slices.DeleteFunc(slices.Clone(p), func(s Syntax) bool { return s.File })
}

// server is the name of the first server engine that matches, or empty.
func (p Parser) server(matches func(Syntax) bool) string {
	for _, syntax := range p.servers() {
		if matches(syntax) {
			return syntax.Name
		}
	}
	return ""
}

func (p Parser) serverWithScheme(scheme string) string {
	return p.server(func(s Syntax) bool { return slices.Contains(s.Schemes, strings.ToLower(scheme)) })
}

// named is the zero Syntax for a name that it does not have.
func (p Parser) named(name string) Syntax {
	if i := slices.IndexFunc(p, func(s Syntax) bool { return s.Name == name }); i >= 0 {
		return p[i]
	}
	return Syntax{}
}

// each describes every engine, for a message.
func (p Parser) each(describe func(Syntax) string) []string {
	words := make([]string, len(p))
	for i, syntax := range p {
		words[i] = describe(syntax)
	}
	return words
}

func (s Syntax) prefix() string {
	if s.File {
		return s.Name + ":"
	}
	return s.Name + "://"
}

func (s Syntax) example() string {
	if s.File {
		return s.prefix() + "FILE"
	}
	if s.HasCatalogs {
		return s.prefix() + "USER:PASSWORD@HOST/CATALOG/SCHEMA"
	}
	return s.prefix() + "USER:PASSWORD@HOST/DATABASE"
}
