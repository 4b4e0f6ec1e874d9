package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

func TestTheStoreZipHasNoKeyAndNoHiddenFile(t *testing.T) {
	zipped, err := zipExtension(fstest.MapFS{
		"manifest.json": {Data: []byte(`{"name": "Reckon", "key": "MIIB"}`)},
		"icons/16.png":  {Data: []byte("png")},
		".gitkeep":      {},
	})
	require.NoError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	require.NoError(t, err)
	require.Len(t, archive.File, 2)
	manifest, err := fs.ReadFile(archive, "manifest.json")
	require.NoError(t, err)
	require.JSONEq(t, `{"name": "Reckon"}`, string(manifest))

	_, err = zipExtension(fstest.MapFS{".gitkeep": {}})
	require.ErrorContains(t, err, "not built")
}

func TestChecksumsLeaveThemselvesOut(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "reckon"), []byte("abc"), 0o600))
	require.NoError(t, writeChecksums(dir))
	require.NoError(t, writeChecksums(dir))
	sums, err := os.ReadFile(filepath.Join(dir, checksumFile))
	require.NoError(t, err)
	require.Equal(t, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  reckon\n", string(sums))
}
