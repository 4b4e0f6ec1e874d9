package checkout

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/checkout/gittest"
)

func open(t testing.TB, folder string) *Checkout {
	code, err := Open(folder)
	require.NoError(t, err)
	t.Cleanup(func() { _ = code.Close() })
	return code
}

// places are the matches, as file:line.
func places(t *testing.T, code *Checkout, search, under string) (all []string) {
	t.Helper()
	found, err := code.Search(t.Context(), strings.Fields(search), under)
	require.NoError(t, err)
	for _, file := range found.Files {
		for _, number := range file.Numbers {
			all = append(all, fmt.Sprintf("%s:%d", file.Path, number))
		}
	}
	return all
}

func requireRefused(t *testing.T, code *Checkout, name, why string) {
	t.Helper()
	file, err := code.Read(t.Context(), name)
	require.ErrorAs(t, err, new(Refusal), name)
	require.ErrorContains(t, err, why, name)
	require.Empty(t, file.Lines)
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	code := open(t, gittest.New(t, map[string]string{
		"app/order.rb":    "class Order\n  STATUS_HELD = 7\n  STATUS_PAID = 2\n  RETRIES = 7\nend",
		"app/windows.cs":  "\uFEFFheld = 1;\r\n\r\nstatus\r\n",
		"app/a b/größe.c": "\n// ÜBERFÄLLIG, Задержан\n",
		"latin.sql":       "-- caf\xe9 held\n",
	}).Dir)
	require.Equal(t, []string{"app/order.rb:2"}, places(t, code, "7 status", ""))
	require.Equal(t, []string{"app/order.rb:2", "app/windows.cs:1", "latin.sql:1"}, places(t, code, "Held", ""))
	require.Equal(t, []string{"app/order.rb:2", "app/windows.cs:1"}, places(t, code, "held", "./app/"))
	require.Equal(t, []string{"app/a b/größe.c:2"}, places(t, code, "überfällig задержан", ""))

	file, err := code.Read(t.Context(), "./app/windows.cs")
	require.NoError(t, err)
	require.Equal(t, File{"app/windows.cs", []string{"held = 1;", "", "status"}}, file)
	requireRefused(t, code, "app", "is a folder")

	for under, want := range map[string][]string{
		"": {"app/", "latin.sql"}, "app": {"app/a b/", "app/order.rb", "app/windows.cs"}, "app/order.rb": {"app/order.rb"},
	} {
		names, err := code.List(t.Context(), under)
		require.NoError(t, err)
		require.Equal(t, want, names)
	}
}

func TestASearchAndAPathAreOnlyText(t *testing.T) {
	odd := []string{"--untracked", "-f", "--", "--or --not", "a.*b", `[x\`, "$(id)", "(", "'", "%s"}
	repo := gittest.New(t, map[string]string{"a.txt": "axxb\n", ":(top)*": "axxb\n", "--all": "axxb\n"})
	for at, text := range odd {
		repo.Write(fmt.Sprintf("odd/%d", at), "is "+text+"\n")
	}
	repo.Commit()
	code := open(t, repo.Dir)
	for at, text := range odd {
		require.Contains(t, places(t, code, text, ""), fmt.Sprintf("odd/%d:1", at))
		require.NotContains(t, places(t, code, text, ""), "a.txt:1")
	}
	for _, name := range []string{":(top)*", "--all"} {
		require.Equal(t, []string{name + ":1"}, places(t, code, "axxb", name))
	}
	for _, pattern := range []string{"*.txt", ":/", ":!odd", "od"} {
		_, err := code.Search(t.Context(), []string{"axxb"}, pattern)
		require.ErrorContains(t, err, "no folder or file", pattern)
	}
	for _, name := range []string{"../a.txt", "odd/../../a.txt", filepath.Join(repo.Dir, "a.txt"), `odd\0`, "a\x00.txt"} {
		requireRefused(t, code, name, "is not a path in the code")
	}
}

func TestOnlyTrackedTextInTheFolderIsRead(t *testing.T) {
	outside := gittest.New(t, map[string]string{"note.txt": "planted\n"})
	repo := gittest.New(t, map[string]string{
		"beside.txt":          "planted\n",
		"shop/order.rb":       "planted, and public\n",
		"shop/.ENV":           "planted\n",
		"shop/swapped.txt":    "",
		"shop/away/note.txt":  "",
		"shop/aside/note.txt": "",
		"shop/logo.png":       "planted\x00",
		"shop/bundle.js":      strings.Repeat("planted();", 1000),
		"shop/dump.sql":       strings.Repeat("planted\n", maxFileBytes/8+1),
		"shop/deploy.sh":      "planted\n-----BEGIN OPENSSH PRIVATE KEY-----\n",
	})
	repo.Link("shop/out.txt", filepath.Join(outside.Dir, "note.txt"))
	repo.Link("shop/in.txt", ".ENV")
	repo.Git("-c", "protocol.file.allow=always", "submodule", "add", outside.Dir, "shop/module")
	repo.Git("config", "submodule.recurse", "true")
	repo.Commit()
	repo.Write("shop/untracked/note.txt", "planted\n")
	// Git still takes these for the ordinary files that it tracks.
	repo.Link("shop/swapped.txt", "untracked/note.txt")
	repo.Link("shop/away", outside.Dir)
	repo.Link("shop/aside", "untracked")

	code := open(t, filepath.Join(repo.Dir, "shop"))
	require.Equal(t, []string{"order.rb:1"}, places(t, code, "planted", ""))
	for name, why := range map[string]string{
		"../beside.txt": "not a path", ".ENV": "named like", "module/.git": "named like",
		"logo.png": "binary", "bundle.js": "minified", "dump.sql": "larger than 2 MB", "deploy.sh": "private key",
	} {
		requireRefused(t, code, name, why)
	}
	for _, name := range strings.Fields("untracked/note.txt out.txt in.txt swapped.txt away/note.txt aside/note.txt " +
		"module module/note.txt no.txt") {
		requireRefused(t, code, name, "has no file")
	}
	names, err := code.List(t.Context(), "")
	require.NoError(t, err)
	require.Equal(t, strings.Fields("aside/ away/ bundle.js deploy.sh dump.sql logo.png order.rb swapped.txt"), names)

	require.Equal(t, []string{"note.txt:1"}, places(t, open(t, filepath.Join(repo.Dir, "shop/module")), "planted", ""),
		"a submodule may be named itself")
}

func TestNamesOfKeysAndEnvFiles(t *testing.T) {
	for _, name := range strings.Fields(`.env .env.production .env~ .env-local .env2 prod.env app_env.sh .envrc config/env/production.js
		id_rsa id_ed25519.old tls/server.key server.key.bak cert.pem a.p12 a.pfx a.jks .npmrc _netrc .pgpass .my.cnf .htpasswd .git-credentials
		config/secrets.yml config/initializers/secret_token.rb secrets/db clientSecret.json credentials.yml.enc deploy_key api-keys.json
		serviceAccountKey.json service-account-prod.json db_password.txt keys.prod.yml token prod.tfvars terraform.tfstate.backup
		.ssh/config .aws/config keys/prod.rb config/database.yml wp-config.php reckon.toml`) {
		assert.True(t, isSecret(name), name)
		assert.True(t, isSecret("Sub/"+strings.ToUpper(name)), name)
	}
	for _, name := range strings.Fields(`app/models/order.rb environment.ts envelope.go inventory.json keyboard.json foreign_keys.sql
		password_reset.rb views/passwords/new.erb tokenizer.py api_key.go secretary.rb order.derive.ts Makefile db/schema.rb`) {
		assert.False(t, isSecret(name), name)
	}
}

func TestARepositorysSettingsRunNothingAndMoveNothing(t *testing.T) {
	repo := gittest.New(t, map[string]string{"shop/order.rb": "held\n", "shop/lazy.rb": "lazy\n", ".gitattributes": "* diff=own filter=own\n"})
	elsewhere := t.TempDir()
	program, trace := filepath.Join(elsewhere, "program"), filepath.Join(elsewhere, "ran")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\n: > "+trace+"\n"), 0o755))
	repo.Link(".git/hooks/post-index-change", program)
	// Git would fetch this file's object, as a partial clone does.
	repo.Git("update-index", "--cacheinfo", "100644,"+strings.Repeat("1", 40)+",shop/lazy.rb")
	repo.Git("update-index", "--assume-unchanged", "shop/lazy.rb")
	for _, key := range strings.Fields("core.fsmonitor core.pager pager.grep diff.own.textconv filter.own.clean " +
		"filter.own.smudge remote.origin.uploadpack") {
		repo.Git("config", key, program)
	}
	for key, value := range map[string]string{
		"remote.origin.url": elsewhere, "remote.origin.promisor": "true", "protocol.file.allow": "always",
		"grep.fullName": "true", "grep.patternType": "perl", "color.ui": "always",
	} {
		repo.Git("config", key, value)
	}
	require.NoError(t, os.RemoveAll(trace))
	_ = repo.Command("grep", "held").Run()
	require.FileExists(t, trace, "git by itself runs the program")
	repo.Git("config", "core.excludesFile", "~/ignored")
	repo.Git("config", "core.worktree", elsewhere)
	require.NoError(t, os.Remove(trace))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(elsewhere, "index"))

	code := open(t, filepath.Join(repo.Dir, "shop"))
	require.Equal(t, []string{"order.rb:1"}, places(t, code, "held", ""))
	_, err := code.Read(t.Context(), "order.rb")
	require.NoError(t, err)
	require.NoFileExists(t, trace)
}

// Only root can give the files away. For anyone else this tests the link and the worktree.
func TestADeployedCheckoutOfAnotherAccount(t *testing.T) {
	repo, releases := gittest.New(t, map[string]string{"order.rb": "held\n"}), t.TempDir()
	repo.Git("worktree", "add", filepath.Join(releases, "first"))
	require.NoError(t, os.Symlink("first", filepath.Join(releases, "current")))
	if os.Geteuid() == 0 {
		require.NoError(t, filepath.WalkDir(filepath.Dir(releases), func(path string, _ fs.DirEntry, _ error) error {
			return os.Lchown(path, 4242, 4242)
		}))
		require.Error(t, repo.Command("grep", "held").Run(), "git by itself refuses")
	}
	for _, folder := range []string{repo.Dir, filepath.Join(releases, "current")} {
		require.Equal(t, []string{"order.rb:1"}, places(t, open(t, folder), "held", ""))
	}
}

func TestASearchEndsEarly(t *testing.T) {
	files := map[string]string{"z/.env": "held\n"}
	for n := range maxFilesFound {
		files[fmt.Sprintf("z/%d.rb", n)] = "held\n"
	}
	files["a.rb"] = "held\n"
	code := open(t, gittest.New(t, files).Dir)
	for under, more := range map[string]bool{"": true, "z": false} {
		found, err := code.Search(t.Context(), []string{"held"}, under)
		require.NoError(t, err)
		require.Len(t, found.Files, maxFilesFound)
		require.Equal(t, more, found.More, "a secret's match is not counted")
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	_, err := code.Search(stopped, []string{"held"}, "")
	require.ErrorIs(t, err, context.Canceled)
	require.Empty(t, running)
}

func TestABrokenRepositoryIsAnErrorAndNoEmptyResult(t *testing.T) {
	repo := gittest.New(t, map[string]string{"order.rb": "held\n"})
	repo.Write(".git/index", "damaged")
	_, err := open(t, repo.Dir).Search(t.Context(), []string{"held"}, "")
	require.ErrorContains(t, err, "index")
}
