package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// noteFile leaves out a file that this user cannot read, such as a key: whatever uses it says so.
func (d *document) noteFile(path string) {
	if text, err := readText(path, maxFileBytes); err == nil {
		d.files[path] = fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	}
}

// ChangedSince lists the files that are not among those read. It goes by content alone, since one file may have two paths.
func (c *Config) ChangedSince(read map[string]string) []string {
	digests := slices.Collect(maps.Values(read))
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Files)), func(path string) bool { return slices.Contains(digests, c.Files[path]) })
}
