package definition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"reckon/connector/internal/config"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Import says where a file of definitions goes.
type Import struct {
	// Path names the file in its mistakes.
	Path string
	// Operator is who the audit log names.
	Operator    string
	Environment string
	// Key is the tenant to try them on, in a catalog. Empty, it is the default one.
	Key string
	// Prune removes the shared definitions that the file does not have.
	Prune bool
}

// Imported names all that an import changed.
type Imported struct {
	Added     []string `json:"added"`
	Changed   []string `json:"changed"`
	Removed   []string `json:"removed"`
	Unchanged int      `json:"unchanged"`
}

// Import tries each definition of a file on the database and approves them all, or changes nothing. It does not need Choose.
func (s Service) Import(ctx context.Context, text io.Reader, request Import) (Imported, error) {
	file, err := config.ReadDefinitions(request.Path, text)
	if err != nil {
		return Imported{}, err
	}
	b, err := s.bench(ctx, request.Operator, request.Environment, cmp.Or(request.Key, s.Config.Environments[request.Environment].ResolveKey))
	if err != nil {
		return Imported{}, err
	}
	shared, err := s.Store.Shared(ctx, request.Environment)
	if err != nil {
		return Imported{}, err
	}
	if request.Prune && len(file.Words)+len(file.Named)+len(file.Tests)+len(file.Exemptions) == 0 {
		return Imported{}, fmt.Errorf("%s has no definitions, so --prune would remove them all; check that it is the right file", request.Path)
	}
	before := metric.CatalogOf(shared...)
	words, named := wordsOf(file), b.namedOf(file, before)
	tests, exemptions := testsOf(file, s.Config.Environments[request.Environment]), exemptionsOf(file)
	kept := maps.Clone(before)
	if request.Prune {
		prune(file, kept, named)
	}
	if err := file.Err(); err != nil {
		return Imported{}, err
	}
	o, err := b.settle(ctx, kept, named)
	for name, fault := range o.faults {
		if _, inFile := named[name]; !inFile {
			fault = fmt.Errorf("this approved definition is not in the file, which would break it: %w", fault)
		}
		file.Reject(o.after[name], fault)
	}
	if err := cmp.Or(err, file.Err()); err != nil {
		return Imported{}, err
	}
	done := difference(before, o.after, named)
	err = s.Store.Revise(ctx, request.Operator, func(r store.Revision) error {
		if err := b.commit(r, before, o.after); err != nil {
			return err
		}
		if err := b.importTests(r, tests, request.Prune, &done); err != nil {
			return err
		}
		if err := b.importExemptions(r, exemptions, request.Prune, &done); err != nil {
			return err
		}
		return b.shareWords(r, words, request.Prune, &done)
	})
	return done, explain(err)
}

func wordsOf(file config.DefinitionsFile) (words []string) {
	if len(file.Words) > protocol.MaxDefinitions {
		file.Reject(protocol.Definition{}, fmt.Errorf("there can be %d, and this has %d", protocol.MaxDefinitions, len(file.Words)))
		return nil
	}
	for i, typed := range file.Words {
		if word, err := wordOf(typed); err != nil {
			file.Reject(protocol.Definition{}, fmt.Errorf("number %d: %w", i+1, err))
		} else if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// namedOf gives a file's tables and metrics as they would be approved. One that says the same keeps its version.
func (b bench) namedOf(file config.DefinitionsFile, before metric.Catalog) metric.Catalog {
	named := metric.Catalog{}
	for _, typed := range file.Named {
		typed.Environment = b.environment
		d, err := checked(typed, b.db.Engine())
		if _, repeated := named[d.Name]; repeated {
			err = errors.New("the file has this name twice; remove one")
		}
		if err != nil {
			file.Reject(typed, err)
			continue
		}
		old := before[d.Name]
		d.ID, d.CreatedAt, d.Version, d.Shared = old.ID, old.CreatedAt, old.Version, true
		if !saysTheSame(old, d) {
			d.Version++
		}
		named[d.Name] = d
	}
	return named
}

// prune takes out of approved what the file does not have.
// Nothing in the file may rest on that, since a real table could take its place unseen.
func prune(file config.DefinitionsFile, approved, named metric.Catalog) {
	all := maps.Clone(approved)
	maps.Copy(all, named)
	inFile := map[string]bool{}
	for _, d := range file.Named {
		inFile[d.Name] = true
	}
	for _, d := range named {
		for _, need := range all.Needs(d) {
			if !inFile[need] {
				file.Reject(d, fmt.Errorf("it rests on %s, which --prune would remove; add that to the file", need))
			}
		}
	}
	maps.DeleteFunc(approved, func(name string, _ protocol.Definition) bool { return !inFile[name] })
}

func difference(before, after, named metric.Catalog) Imported {
	done := Imported{Added: []string{}, Changed: []string{}, Removed: []string{}}
	for _, name := range named.Names() {
		switch old, existed := before[name]; {
		case !existed:
			done.Added = append(done.Added, Label(named[name]))
		case old.Version != named[name].Version:
			done.Changed = append(done.Changed, Label(named[name]))
		default:
			done.Unchanged++
		}
	}
	for _, name := range before.Names() {
		if _, stays := after[name]; !stays {
			done.Removed = append(done.Removed, Label(before[name]))
		}
	}
	return done
}

func (b bench) shareWords(r store.Revision, words []string, only bool, done *Imported) error {
	shared, err := r.Shared(b.environment)
	if err != nil {
		return err
	}
	for _, old := range shared {
		if only && old.Name == "" && !slices.Contains(words, old.Text) {
			if err := r.Remove(old); err != nil {
				return err
			}
			done.Removed = append(done.Removed, "word "+old.Text)
		}
	}
	for _, word := range words {
		if slices.ContainsFunc(shared, func(old protocol.Definition) bool { return old.Name == "" && old.Text == word }) {
			done.Unchanged++
			continue
		}
		if _, err := r.AddWord(protocol.Definition{Environment: b.environment, Shared: true, Text: word}); err != nil {
			return err
		}
		done.Added = append(done.Added, "word "+word)
	}
	return nil
}
