package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	scratchPattern = ".reckon-backup-*"
	scratchLock    = "in-use"
)

// withScratch lends work the path of an empty, private file in a folder within parent, and then removes that folder.
// A process that is killed leaves its folder but not its lock, so the next one removes it.
func withScratch(parent string, work func(path string) error) error {
	sweepScratch(parent)
	folder, err := os.MkdirTemp(parent, scratchPattern)
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	lock, path := flock.New(filepath.Join(folder, scratchLock)), filepath.Join(folder, FileName)
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return err
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	return work(path)
}

func sweepScratch(parent string) {
	// The file comes after the lock, so a folder that is still being made has none.
	files, _ := fs.Glob(os.DirFS(parent), scratchPattern+"/"+FileName)
	for _, file := range files {
		folder := filepath.Join(parent, filepath.Dir(file))
		lock := flock.New(filepath.Join(folder, scratchLock), flock.SetFlag(os.O_RDWR))
		free, err := lock.TryLock()
		_ = lock.Close()
		if free || errors.Is(err, fs.ErrNotExist) {
			_ = os.RemoveAll(folder)
		}
	}
}

// writeWhole has fill write a store's file, which takes the name path only once all of it is on disk.
func writeWhole(path string, fill func(scratch string) error) error {
	return withScratch(filepath.Dir(path), func(scratch string) error {
		if err := fill(scratch); err != nil {
			return err
		}
		if err := os.Rename(scratch, path); err != nil {
			return err
		}
		// SQLite has synced the file, and this keeps its name through a loss of power. Not every system can sync a folder.
		if folder, err := os.Open(filepath.Dir(path)); err == nil {
			_, _ = folder.Sync(), folder.Close()
		}
		return nil
	})
}
