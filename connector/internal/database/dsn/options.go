package dsn

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// key is what an option means, whatever a driver calls it.
type key int

const (
	keyUnknown key = iota
	keyEngine
	keyHost
	keyPort
	keySocket
	keyUser
	keyPassword
	keyToken
	keyDatabase
	keySearchPath
	keyHostAddress
	keyServerOptions
	keyRouting
	keySettings
	keyZone
	keyEncoding
	keyCollation
	keyApplication
	keyServerRole
	keyConnectTimeout
	keyStatementTimeout
	keyCommandTimeout
	keyTLSMode
	keyTLSSwitch
	keyUseTLS
	keyRequireTLS
	keyVerifyIssuer
	keyVerifyName
	keyAcceptCertificate
	keyTLSVersions
	keyMinTLS
	keyMaxTLS
	keyNegotiation
	keyGSS
	keyChannelBinding
	keyCAFile
	keyCertFile
	keyKeyFile
	// keyHarmless tunes a part of a driver that Reckon does not have, such as a pool. Its value lists their names.
	keyHarmless
	// keyUnsafe would widen what a query or a server can do.
	keyUnsafe
)

// spellings is the allow-list, with what each Syntax adds. Names are compared folded.
var spellings = map[key][]string{
	keyEngine:            {"engine", "driver"},
	keyHost:              {"host", "hostname", "server", "servername", "datasource", "address", "addr", "networkaddress"},
	keyPort:              {"port"},
	keySocket:            {"socket", "unixsocket", "socketpath", "localsocket"},
	keyUser:              {"user", "username", "userid", "uid"},
	keyPassword:          {"password", "pwd", "psw", "passwd"},
	keyToken:             {"accesstoken"},
	keyDatabase:          {"database", "dbname", "db", "initialcatalog", "catalog"},
	keySearchPath:        {"searchpath", "currentschema", "schema"},
	keyServerOptions:     {"options"},
	keyHostAddress:       {"hostaddr"},
	keyZone:              {"timezone"},
	keyEncoding:          {"clientencoding", "encoding", "charset", "characterset", "characterencoding", "defaultcharacterset"},
	keyCollation:         {"collation", "connectioncollation"},
	keyApplication:       {"applicationname", "programname"},
	keyServerRole:        {"targetsessionattrs", "targetsessionattributes"},
	keyConnectTimeout:    {"timeout", "connecttimeout", "connectiontimeout", "logintimeout"},
	keyStatementTimeout:  {"statementtimeout", "maxexecutiontime"},
	keyCommandTimeout:    {"commandtimeout", "defaultcommandtimeout"},
	keyVerifyName:        {"sslverifyidentity", "sslverifyservercert"},
	keyAcceptCertificate: {"sslaccept"},
	keyTLSVersions:       {"tlsversion", "tlsversions", "enabledtlsprotocols", "enabledsslprotocolsuites"},
	keyMinTLS:            {"sslminprotocolversion"},
	keyMaxTLS:            {"sslmaxprotocolversion"},
	keyNegotiation:       {"sslnegotiation"},
	keyGSS:               {"gssencmode"},
	keyTLSMode:           {"sslmode"},
	keyTLSSwitch:         {"tls", "ssl"},
	keyUseTLS:            {"usessl"},
	keyRequireTLS:        {"requiressl", "encrypt"},
	keyVerifyIssuer:      {"verifyservercertificate", "sslverifycert"},
	keyChannelBinding:    {"channelbinding"},
	keyCAFile:            {"sslrootcert", "sslca", "rootcertificate", "cacertificatefile", "serversslcert"},
	keyCertFile:          {"sslcert", "sslcertificate"},
	keyKeyFile:           {"sslkey"},
	keyHarmless: {
		"sockettimeout", "readtimeout", "writetimeout", "keepalive", "tcpkeepalive", "pooling", "pool", "minpoolsize",
		"maxpoolsize", "minimumpoolsize", "maximumpoolsize", "pooltimeout", "connectionlimit", "connectionlifetime",
		"connectionidlelifetime", "reconnect", "trustservercertificate", "persistsecurityinfo", "readonly", "serverversion",
		"statementcachesize",
	},
}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// fold makes "SSL Mode", "ssl-mode" and "sslMode" one name.
func fold(name string) string {
	return separators.Replace(strings.ToLower(name))
}

func (p Parser) meaning(name string) key {
	folded := fold(name)
	for key, names := range spellings {
		if slices.Contains(names, folded) {
			return key
		}
	}
	switch {
	case slices.ContainsFunc(p, func(s Syntax) bool { return slices.Contains(s.Unsafe, folded) }):
		return keyUnsafe
	case slices.ContainsFunc(p, func(s Syntax) bool { return slices.Contains(s.Harmless, folded) }):
		return keyHarmless
	}
	return keyUnknown
}

// option is a name and its value, as written.
type option struct{ name, value string }

// settings are a string's values by meaning. As in the drivers, the last of two wins.
type settings map[key]string

func (s settings) is(key key, value string) bool { return strings.EqualFold(s[key], value) }

func (s settings) isOn(key key) bool { return isOn(s[key]) }

func isOn(value string) bool {
	return slices.Contains([]string{"true", "1", "on", "yes"}, strings.ToLower(value))
}

// add appends to a key whose value is a list.
func (s settings) add(key key, separator, item string) {
	s[key] = strings.TrimPrefix(s[key]+separator+item, separator)
}

var (
	plainName = regexp.MustCompile(`^[\w .-]{1,64}$`)

	errAfterPassword = errors.New("what follows the password is not a known option; remove it, " +
		"or if it is part of the password, put the password in single quotes (in a URL, percent-encode it)")
)

func (p Parser) apply(s settings, options []option) error {
	previous := keyUnknown
	for i, option := range options {
		key := p.meaning(option.name)
		switch {
		case key == keyUnknown && previous == keyPassword:
			return errAfterPassword
		case key == keyUnknown && plainName.MatchString(option.name):
			return fmt.Errorf("the option %q is not known; correct or remove it", option.name)
		case key == keyUnknown:
			return fmt.Errorf("option %d is not known; correct or remove it", i+1)
		case key == keyUnsafe && p.isAlwaysOn(option.name) && isOn(option.value):
		case key == keyUnsafe && !slices.Contains([]string{"false", "0"}, strings.ToLower(option.value)):
			return unsafeOption(option.name)
		case key == keyUnsafe, key == keyHarmless:
			s.add(keyHarmless, ", ", option.name)
		case key == keyToken:
			// With no value, it says that the password is a token, as a command's may be.
			s[keyToken], s[keyPassword], key = option.name, cmp.Or(option.value, s[keyPassword]), keyPassword
		case key == keyServerOptions:
			if err := p.applyServerOptions(s, option.value); err != nil {
				return err
			}
		default:
			s[key] = option.value
		}
		previous = key
	}
	return nil
}

func (p Parser) isAlwaysOn(name string) bool {
	return slices.ContainsFunc(p, func(s Syntax) bool { return slices.Contains(s.AlwaysOn, fold(name)) })
}

func unsafeOption(name string) error {
	return fmt.Errorf("the option %q is not allowed, because it could weaken a read-only connection; remove it", name)
}
