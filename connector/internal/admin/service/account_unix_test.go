//go:build unix

package service

import (
	"os"
	"os/user"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	loopback "reckon/connector/internal/control"
	"reckon/connector/internal/store"
)

func TestOnlyAFolderOfReckonsOwnIsGivenToTheService(t *testing.T) {
	me, err := user.Current()
	require.NoError(t, err)
	dir := t.TempDir()
	records, err := store.Open(t.Context(), &config.Config{DataDir: dir})
	require.NoError(t, err)
	defer records.Close()
	stop, err := loopback.Listen(dir, []string{"127.0.0.1:7411"}, nil)
	require.NoError(t, err)
	defer stop()
	for _, file := range []string{"reckon.db.format-9.bak", "reckon.err.log", ".reckon-backup-1"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, file), nil, 0o600))
	}
	require.NoError(t, giveData(dir, credential(me)))

	require.NoError(t, os.Mkdir(filepath.Join(dir, "postgresql"), 0o700))
	require.ErrorContains(t, giveData(dir, credential(me)), "also holds postgresql")
}
