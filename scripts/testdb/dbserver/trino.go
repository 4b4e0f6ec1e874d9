package dbserver

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"golang.org/x/crypto/bcrypt"
)

// TrinoTokenKey signs, with HS256, the tokens that a Trino server takes.
const TrinoTokenKey = "a key for tests, of 32 bytes or more"

// Plain HTTP takes any user with no password. HTTPS takes admin's or reader's password, or a token.
const trinoConfig = `node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
discovery.uri=http://127.0.0.1:%[1]s
http-server.http.port=%[1]s
http-server.https.port=%[2]s
http-server.https.enabled=true
http-server.https.keystore.path=server.pem
http-server.log.enabled=false
http-server.authentication.type=PASSWORD,JWT
http-server.authentication.jwt.key-file=token.key
http-server.authentication.allow-insecure-over-http=true
internal-communication.shared-secret=%[3]s
`

const postgresCatalog = `connector.name=postgresql
connection-url=jdbc:postgresql://%s%s
connection-user=%s
connection-password=%s
`

// StartTrino starts the Trino of a conda environment, with the catalogs tpch and pg. The second is the PostgreSQL database at a URL.
func StartTrino(prefix, postgres string) (*Server, error) {
	source, err := url.Parse(postgres)
	if err != nil {
		return nil, err
	}
	secret, _ := source.User.Password()
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	if err != nil {
		return nil, err
	}
	securePort, err := freePort()
	if err != nil {
		return nil, err
	}
	home := filepath.Join(prefix, "opt", "trino-server")
	return launch(func(s *Server) error {
		s.CAFile = s.path("server.crt")
		s.URL = fmt.Sprintf("trino://admin@127.0.0.1:%s/tpch/sf1", s.port)
		s.SecureURL = fmt.Sprintf("trino://admin:%s@127.0.0.1:%s/tpch/sf1?sslrootcert=%s", password, securePort, s.CAFile)
		s.command = []string{
			filepath.Join(prefix, "bin", "java"), "-Xmx2G", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=etc/config.properties",
			"-cp", filepath.Join(home, "lib", "*"), "io.trino.server.TrinoServer",
		}
		if err := s.writeCertificate(); err != nil {
			return err
		}
		// Each plugin that is left out saves seconds.
		const arrange = `cat server.key server.crt > server.pem && mkdir -p etc/catalog plugin &&
			ln -s "$0/tpch" "$0/postgresql" "$0/password-authenticators" plugin`
		if err := s.run("sh", "-c", arrange, filepath.Join(home, "plugin")); err != nil {
			return err
		}
		for name, text := range map[string]string{
			"etc/config.properties":                 fmt.Sprintf(trinoConfig, s.port, securePort, UniqueName("secret")),
			"etc/password-authenticator.properties": "password-authenticator.name=file\nfile.password-file=passwords\n",
			"etc/access-control.properties":         "access-control.name=file\nsecurity.config-file=rules.json\n",
			"etc/catalog/pg.properties":             fmt.Sprintf(postgresCatalog, source.Host, source.Path, source.User.Username(), secret),
			// A sum of doubles would depend on the order of its rows.
			"etc/catalog/tpch.properties": "connector.name=tpch\ntpch.double-type-mapping=DECIMAL\n",
			"passwords":                   fmt.Sprintf("admin:%s\nreader:%[1]s\n", "$2y"+string(hash[len("$2a"):])),
			"rules.json":                  `{"catalogs": [{"user": "reader", "allow": "read-only"}, {"allow": "all"}]}`,
			"token.key":                   base64.StdEncoding.EncodeToString([]byte(TrinoTokenKey)),
		} {
			if err := s.write(name, text); err != nil {
				return err
			}
		}
		return nil
	})
}

// HasTrino says whether this run has a Trino server. Only `go tool task test:trino` starts one.
func HasTrino() bool { return os.Getenv(Variable("trino")) != "" }
