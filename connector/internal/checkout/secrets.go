package checkout

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// These go by names in lower case, and err toward secret. A backup such as server.key.bak is as secret as its original.
var (
	secretFolders = strings.Fields(".git .ssh .aws .gnupg .kube .docker .env .envs env envs keys")
	secretWord    = regexp.MustCompile(`credential|secret($|[^a]|a[^r])`)
	secretFile    = regexp.MustCompile(`(^|[^a-z0-9])(env|envrc|dotenv|flaskenv|netrc|npmrc|pypirc|pgpass|htpasswd|my\.cnf|kubeconfig|` +
		`id_(rsa|dsa|ecdsa|ed25519)|reckon\.toml|database\.ya?ml|wp-config|service.?account.*\.json)($|[^a-z])|` +
		`\.(pem|key|der|p8|p12|pfx|jks|keystore|keytab|ppk|kdbx|gpg|pgp|asc|tfvars|tfstate)($|[^a-z0-9])`)
	// A program may be about keys or passwords. A file of settings, or one with no extension, holds them.
	keyFile = regexp.MustCompile(`(key|token|password|passwd)s?([^a-z.][^.]*)?` +
		`($|(\..*)?\.(txt|json|ya?ml|toml|ini|conf|cfg|properties|xml|csv|enc|bak|old)($|[^a-z]))`)
	keyHeading = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY`)
)

// isSecret says whether a path is named like a key or an env file, or is in a folder of those.
func isSecret(name string) bool {
	name = strings.ToLower(name)
	file, isSecretFolder := path.Base(name), func(part string) bool { return slices.Contains(secretFolders, part) }
	return slices.ContainsFunc(strings.Split(name, "/"), isSecretFolder) ||
		secretWord.MatchString(name) || secretFile.MatchString(file) || keyFile.MatchString(file)
}
