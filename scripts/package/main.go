// Command package finishes a release folder: it adds the extension as the
// Chrome Web Store takes it, and the checksums of everything there.
package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

const checksumFile = "SHA256SUMS"

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: package EXTENSION_DIR RELEASE_DIR/NAME.zip")
	}
	archive, err := zipExtension(os.DirFS(os.Args[1]))
	if err == nil {
		err = errors.Join(os.WriteFile(os.Args[2], archive, 0o644), writeChecksums(filepath.Dir(os.Args[2])))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func zipExtension(files fs.FS) ([]byte, error) {
	if _, err := fs.Stat(files, "manifest.json"); err != nil {
		return nil, fmt.Errorf("the extension is not built: %w", err)
	}
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		content, err := fs.ReadFile(files, path)
		if err == nil && path == "manifest.json" {
			content, err = withoutKey(content)
		}
		if err != nil {
			return err
		}
		file, err := archive.Create(path)
		if err != nil {
			return err
		}
		_, err = file.Write(content)
		return err
	})
	err = errors.Join(err, archive.Close())
	return buffer.Bytes(), err
}

// withoutKey drops the key that fixes an unpacked extension's id. The store refuses one, and gives its own id.
func withoutKey(manifest []byte) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(manifest, &fields); err != nil {
		return nil, err
	}
	delete(fields, "key")
	return json.MarshalIndent(fields, "", "  ")
}

// writeChecksums writes what `sha256sum --check` reads.
func writeChecksums(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		if entry.IsDir() || entry.Name() == checksumFile {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return os.WriteFile(filepath.Join(dir, checksumFile), sums, 0o644)
}
