package config

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

var (
	storeKey     = regexp.MustCompile(`^\W*(store|data_dir|env_file)\b`)
	sectionStart = regexp.MustCompile(`^\[+\s*[\w"']`)
)

// LoadStore reads only the lines that say where the store is, so that a mistake
// elsewhere in the configuration or its env_file cannot keep anyone from being revoked.
func LoadStore(path string) (*Config, error) {
	path, err := locate(path)
	if err != nil {
		return nil, err
	}
	text, err := readText(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	var kept []string
	for line := range strings.SplitSeq(text, "\n") {
		if line = strings.TrimSpace(line); sectionStart.MatchString(line) {
			break
		}
		if strings.HasPrefix(line, "#") || !storeKey.MatchString(line) {
			line = ""
		}
		kept = append(kept, line)
	}
	text = strings.Join(kept, "\n")
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return nil, syntaxMistake(path, text, err, pathAdvice)
	}
	doc := &document{path: path, files: map[string]string{}, lines: keyLines([]byte(text)), variables: variables{}}
	top := doc.table(nil, values)
	// A variable that is needed, and is not found this way, is reported below.
	secrets, _ := readText(top.location("env_file"), maxFileBytes)
	for line := range strings.SplitSeq(secrets, "\n") {
		if name, value, problem := parseAssignment(strings.TrimSpace(line)); problem == "" {
			doc.variables[name] = cmp.Or(doc.variables[name], value)
		}
	}
	cfg := &Config{Path: path, DataDir: cmp.Or(top.location("data_dir"), filepath.Join(filepath.Dir(path), "data")), Store: top.address("store")}
	return cfg, doc.err()
}
