package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	fileName = "reckon.toml"
	// maxFileBytes bounds the configuration and its env_file.
	maxFileBytes = 1_000_000
	// maxNotesBytes is small because notes go with every request to the model.
	maxNotesBytes = 32_000
)

// SystemPath is where a system service's configuration lives.
func SystemPath() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("ProgramData"), "Reckon", fileName)
	}
	return filepath.Join("/etc/reckon", fileName)
}

// UserPath is where one person's configuration lives.
func UserPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "reckon", fileName), err
}

// locate makes path absolute or, when it is empty, searches the usual places.
func locate(path string) (string, error) {
	if path != "" {
		return filepath.Abs(path)
	}
	places := []string{fileName, SystemPath()}
	if user, err := UserPath(); err == nil {
		places = slices.Insert(places, 1, user)
	}
	for _, place := range places {
		// A file that may not be read still counts, so that the error says so.
		if _, err := os.Stat(place); !errors.Is(err, fs.ErrNotExist) {
			return filepath.Abs(place)
		}
	}
	return "", fmt.Errorf("found no configuration at %s: %w. Run `reckon init`, or name one with --config",
		strings.Join(places, ", "), fs.ErrNotExist)
}

// readText reads a file as any editor may have saved it.
func readText(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return decodeText(path, file, limit)
}

func decodeText(path string, file io.Reader, limit int64) (string, error) {
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(text)) > limit {
		return "", fmt.Errorf("%s is larger than %s", path, humanize.Bytes(uint64(limit)))
	}
	if !utf8.Valid(text) {
		return "", fmt.Errorf("%s is not UTF-8 text. Save it as UTF-8", path)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}
