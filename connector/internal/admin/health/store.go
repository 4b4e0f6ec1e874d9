package health

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/store"
)

// slowStore is the remedy for a store that does not answer, which says nothing of the cause.
const slowStore = "Look for a backup or database client that holds a lock on the store, and check its disk or server."

// addStore asks whether a service could open the store. It does not call store.Open,
// which would create it.
func addStore(p *plan, cfg *config.Config, port *check, running func() bool) *check {
	if cfg.Store == "" {
		return p.add(check{code: "store.files", needs: []*check{port}, probe: func(ctx context.Context) finding {
			if running() {
				return unneeded // The service's own word, in store.write, is better.
			}
			return examineFiles(ctx, cfg.DataDir)
		}})
	}
	s := &server{tlsChoices: store.Unverified.Remedy}
	parsed := p.add(check{code: "store.address", probe: func(context.Context) finding {
		var err error
		if s.target, err = engines.Parse(cfg.Store, dsn.Options{Dir: filepath.Dir(cfg.Path)}); err != nil {
			return fail("the connection string cannot be read", "Correct store in the configuration.").with(err)
		}
		return unneeded
	}})
	return s.add(p, "store", "", parsed)
}

func examineFiles(ctx context.Context, dir string) finding {
	if err := tryWriting(dir); err != nil {
		return fail("data_dir cannot be written", "Make data_dir a folder that the service's account owns, on a disk with free space.").with(err)
	}
	path := filepath.Join(dir, store.FileName)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return ok("the service will create the store").with(path)
	} else if err != nil {
		return fail("the store cannot be written", "Give the files in data_dir to the service's account, with write permission.").with(err)
	}
	_ = file.Close()
	if err := store.ProbeFile(ctx, path); err != nil {
		return storeFailed(err).with(fmt.Sprintf("%s: %v", path, errors.Unwrap(err)))
	}
	return ok("the store can be opened").with(path)
}

func storeFailed(err error) finding {
	diagnosis := store.Diagnose(err)
	return fail("the store "+diagnosis.State, diagnosis.Remedy)
}

// tryWriting writes a byte in dir or, if that does not exist yet, in the nearest folder above it.
func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, store.FileName+".health-")
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return tryWriting(parent)
	} else if err != nil {
		return err
	}
	_, err = file.Write([]byte{0})
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func addOwnStore(p *plan, try func(context.Context) error) {
	p.add(check{code: "store.write", ifSlow: slowStore, probe: func(ctx context.Context) finding {
		if err := try(ctx); err != nil {
			return storeFailed(err)
		}
		return ok("the store takes writes")
	}})
}

// lastBrowser must follow proof that this version's service has this store open.
func lastBrowser(ctx context.Context, cfg *config.Config) finding {
	const unknown, remedy = "the store cannot be read from here", "Run this as the service's account, with the service's configuration."
	if _, err := os.Stat(filepath.Join(cfg.DataDir, store.FileName)); cfg.Store == "" && err != nil {
		return warn(unknown, remedy).with(err)
	}
	records, err := store.Open(ctx, cfg)
	if err != nil {
		return warn(unknown, remedy).with(err)
	}
	defer records.Close()
	seen, err := records.LastSeen(ctx)
	twins, twinsErr := records.Twins(ctx)
	switch err = errors.Join(err, twinsErr); {
	case err != nil:
		return warn(unknown, remedy).with(err)
	case len(twins) > 0:
		return warn("some users' names differ only in capitals", "`reckon users list` names them, and says how to join them.").with(twins[0])
	case seen.IsZero() && cfg.SSO != nil:
		return warn("no browser has called yet", "Sign in from the side panel.")
	case seen.IsZero():
		return warn("no paired browser has called yet", "Run `reckon pair`, and enter its code in the side panel.")
	}
	return ok("a browser last called %s", humanize.Time(seen)).with(seen.UTC().Format(time.RFC3339))
}
