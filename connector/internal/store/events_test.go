package store

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryEventIsListed(t *testing.T) {
	files, err := filepath.Glob("../*/*.go")
	require.NoError(t, err)
	declaration := regexp.MustCompile(`AuditEvent = "([a-z_.]+)"`)
	var declared []AuditEvent
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			declared = append(declared, AuditEvent(match[1]))
		}
	}
	require.ElementsMatch(t, declared, AuditEvents)
}
