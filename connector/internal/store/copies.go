package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"reckon/connector/internal/config"
)

// copyLife is how long the copy that an upgrade makes is kept.
const copyLife = 30 * 24 * time.Hour

// A copy's name has the time at which it was made, since retention changes the file's own.
const copyTime = "20060102T150405.000000"

var copyName = regexp.MustCompile(`^` + regexp.QuoteMeta(FileName) + `\.format-\d+\.([\dT.]+)\.bak$`)

// copyForUpgrade returns the copy's path.
func (s *Store) copyForUpgrade(ctx context.Context, format int64) (string, error) {
	path := filepath.Join(s.dataDir, fmt.Sprintf("%s.format-%d.%s.bak", FileName, format, time.Now().UTC().Format(copyTime)))
	if err := os.MkdirAll(s.dataDir, 0o700); err != nil {
		return "", err
	}
	_, err := s.backUp(ctx, format, path)
	return path, err
}

// purgeCopies holds the upgrades' copies to the store's retention, and deletes those that have had their life.
func (s *Store) purgeCopies(ctx context.Context, retention config.Retention, at time.Time) (failures error) {
	sweepScratch(s.dataDir)
	names, _ := fs.Glob(os.DirFS(s.dataDir), "*.bak")
	for _, name := range names {
		match := copyName.FindStringSubmatch(name)
		if match == nil {
			continue
		}
		made, err := time.Parse(copyTime, match[1])
		if err != nil {
			continue
		}
		path, spent := filepath.Join(s.dataDir, name), at.Sub(made) > copyLife
		if !spent && retention != (config.Retention{}) {
			err = purgeCopy(ctx, path, retention, at)
			// Nothing can be deleted from a damaged copy, and nobody can go back to it.
			spent = Diagnose(err) == Damaged
		}
		if spent {
			err = errors.Join(removeFile(path+"-wal"), removeFile(path+"-shm"), removeFile(path))
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", path, err))
		}
	}
	return failures
}

func purgeCopy(ctx context.Context, path string, retention config.Retention, at time.Time) error {
	copied, err := openLogged(path)
	if err != nil {
		return err
	}
	defer copied.Close()
	return copied.purge(ctx, retention, at)
}

func removeFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
