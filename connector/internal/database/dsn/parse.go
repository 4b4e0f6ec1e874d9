package dsn

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
)

// MaxBytes bounds a connection string. It leaves room for a cloud's token as the password.
const MaxBytes = 16_000

// systemRoots is libpq's name for the operating system's certificates, in place of a CA file.
const systemRoots = "system"

// Options fill in what a string leaves out.
type Options struct {
	// Dir is what relative paths are relative to.
	Dir string
	// DefaultEngine applies to a string that names no engine.
	DefaultEngine string
	// CAFile applies to a string that names no CA file.
	CAFile string
	// TLS applies to a string that says nothing of it.
	TLS TLSMode
	// Zone is the environment's, as an IANA name. With none, it is UTC.
	Zone string
}

// Parse reads a connection string. Its errors are safe to show and to log.
func (p Parser) Parse(text string, options Options) (Target, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return Target{}, errors.New("the connection string is empty")
	case len(text) > MaxBytes:
		return Target{}, fmt.Errorf("the connection string is longer than %d bytes", MaxBytes)
	}
	for _, syntax := range p {
		if path, isFile := syntax.cutFilePrefix(text); isFile {
			return syntax.fileTarget(path, options)
		}
	}
	found, err := p.readSettings(text, options.DefaultEngine)
	if err != nil {
		return Target{}, err
	}
	return found.target(p.named(found[keyEngine]), options)
}

func (p Parser) readSettings(text, defaultEngine string) (settings, error) {
	switch {
	case semicolonStart.MatchString(text):
		return p.readPairs(text, semicolonPairs, defaultEngine)
	case pairStart.MatchString(text):
		return p.readPairs(text, libpqPairs, defaultEngine)
	}
	for _, syntax := range p {
		if syntax.OwnForm == nil {
			continue
		}
		if parts, isOwn := syntax.OwnForm(text); isOwn {
			return p.readParts(syntax.Name, parts)
		}
	}
	if urlStart.MatchString(text) {
		return p.readURL(text)
	}
	return nil, errors.New("the connection string is in no known form; write " + english.WordSeries(p.each(Syntax.example), "or"))
}

func (s settings) target(engine Syntax, options Options) (Target, error) {
	for _, value := range s {
		// Wire protocols end a field at NUL, so one could start another field.
		if strings.ContainsRune(value, 0) || !utf8.ValidString(value) {
			return Target{}, errors.New("the connection string holds a NUL or bytes that are not UTF-8; type it again")
		}
	}
	t := Target{Engine: s[keyEngine], User: s[keyUser], Password: s[keyPassword], Database: s[keyDatabase], Zone: options.Zone}
	if err := s.locate(&t, engine.Port); err != nil {
		return Target{}, err
	}
	if t.User == "" {
		return Target{}, errors.New("the connection string names no user; add the account that Reckon logs in as")
	}
	if engine.DatabaseDefaultsToUser {
		t.Database = cmp.Or(t.Database, t.User)
	}
	if t.Bearer = s[keyToken] != ""; t.Bearer && !engine.HasTokens {
		return Target{}, fmt.Errorf("%s takes no accessToken; give it as the password", engine.Product)
	}
	if engine.HasCatalogs {
		if err := s.placeInCatalog(&t); err != nil {
			return Target{}, err
		}
	}
	if err := s.shape(&t, engine); err != nil {
		return Target{}, err
	}
	if err := s.secure(&t, options); err != nil {
		return Target{}, err
	}
	return t, nil
}

var catalogAndSchema = regexp.MustCompile(`^([^/.]+)[/.]([^/]+)/?$`)

// placeInCatalog reads CATALOG/SCHEMA, or a catalog and the option schema. Neither name has a case.
func (s settings) placeInCatalog(t *Target) error {
	if s[keySearchPath] != "" {
		t.Database = strings.TrimSuffix(t.Database, "/") + "/" + s[keySearchPath]
		delete(s, keySearchPath)
	}
	match := catalogAndSchema.FindStringSubmatch(strings.ToLower(t.Database))
	if match == nil {
		return errors.New("the connection string must name one catalog and one schema, as in HOST:PORT/hive/sales")
	}
	t.Database = match[1] + "." + match[2]
	return nil
}

var hostName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]*$`)

// locate fills in the host or socket, and the port.
func (s settings) locate(t *Target, defaultPort string) error {
	if t.HostAddress = s[keyHostAddress]; t.HostAddress != "" {
		if _, err := netip.ParseAddr(t.HostAddress); err != nil {
			return errors.New("hostaddr is not one IP address; put a name in host")
		}
	}
	host, port := splitAddress(cmp.Or(s[keyHost], t.HostAddress))
	_, notIP := netip.ParseAddr(host)
	switch {
	case s[keySocket] != "" || strings.HasPrefix(host, "/"):
		t.Socket = cmp.Or(s[keySocket], host)
	case host == "":
		return errors.New("the connection string names no host; add one, such as localhost for this machine")
	case strings.Contains(s[keyHost], ","):
		return errors.New("the connection string lists several hosts; name one, such as a read replica or a load balancer")
	case notIP != nil && !hostName.MatchString(host):
		return errors.New("the connection string's host is not a host name or an IP address")
	default:
		t.Host = host
	}
	number, err := strconv.ParseUint(cmp.Or(s[keyPort], port, defaultPort), 10, 16)
	if err != nil || number == 0 {
		return errors.New("the connection string's port is not a number from 1 to 65535; in a URL, write USER:PASSWORD@HOST:PORT")
	}
	t.Port = int(number)
	return nil
}

var hostAndPort = regexp.MustCompile(`^(?:\[(.*)\](?::(.*))?|([^:/]*):([^:]*))$`)

// splitAddress leaves a socket's path and a bare IPv6 address whole.
func splitAddress(address string) (host, port string) {
	if match := hostAndPort.FindStringSubmatch(address); match != nil {
		return match[1] + match[3], match[2] + match[4]
	}
	return address, ""
}

// secure fills in the TLS mode and its files.
func (s settings) secure(t *Target, options Options) (err error) {
	if t.Socket != "" {
		t.TLS = TLSDisable
		return nil
	}
	if s[keyAcceptCertificate] != "" && s[keyKeyFile] == "" {
		// The option is Prisma's, whose sslcert is the server's CA file.
		s[keyCAFile], s[keyCertFile] = cmp.Or(s[keyCAFile], s[keyCertFile]), ""
	}
	if s[keyCAFile] != systemRoots {
		t.CAFile = inDir(options.Dir, cmp.Or(s[keyCAFile], options.CAFile))
	}
	t.CertFile, t.KeyFile = inDir(options.Dir, s[keyCertFile]), inDir(options.Dir, s[keyKeyFile])
	if (t.CertFile == "") != (t.KeyFile == "") {
		return errors.New("a client certificate needs both sslcert and sslkey; the server's CA file goes in sslrootcert")
	}
	if t.TLS, err = s.tlsMode(t.CAFile != "", options.TLS); err != nil {
		return err
	}
	switch {
	case t.TLS != "":
	case t.IsLocal():
		t.TLS = TLSPrefer
	default:
		t.TLS, t.TLSAssumed = TLSVerifyFull, true
	}
	return s.handshake(t)
}

func inDir(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
