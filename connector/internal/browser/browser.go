// Package browser starts Chrome, Chromium or Edge and drives it over the DevTools protocol.
//
// It uses a pipe, because that is the only way left to load an unpacked extension
// into branded Chrome, and because no other program can connect to it.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// closeTimeout is how long the browser has to exit in good order.
const closeTimeout = 10 * time.Second

// Browser is a running browser with a profile of its own.
type Browser struct {
	devtools *devtools
	cmd      *exec.Cmd
	logPath  string
	exited   chan struct{}
}

// Options say which browser to start, and how.
type Options struct {
	// Program is what Find returned.
	Program string
	// Folder takes all of its files. It is under TempRoot.
	Folder string
	// Extension is the folder of the unpacked extension to load.
	Extension string
	// ConfinedTo is a host and port. With one, the browser has no window and reaches nothing else.
	ConfinedTo string
}

// Launch starts a browser, and loads the extension into it.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	profile := filepath.Join(options.Folder, "profile")
	b := &Browser{
		cmd:     exec.Command(options.Program, flags(profile)...),
		logPath: filepath.Join(options.Folder, "browser.log"),
		exited:  make(chan struct{}),
	}
	if options.ConfinedTo != "" {
		if err := confine(b.cmd, options, profile); err != nil {
			return nil, err
		}
	}
	// Crash reports go under this, whatever the profile.
	b.cmd.Env = append(b.cmd.Environ(), "CHROME_CONFIG_HOME="+options.Folder)
	b.cmd.Args = append(b.cmd.Args, "about:blank")
	if err := b.start(); err != nil {
		return nil, err
	}
	err := b.load(ctx, options.Extension)
	if err == nil && options.ConfinedTo != "" {
		err = refuseDumps(options)
	}
	if err == nil {
		return b, nil
	}
	b.Close()
	if policy, managed := errors.AsType[*PolicyError](cmp.Or(policyIn(b.log()), err)); managed {
		return nil, policy
	}
	return nil, fmt.Errorf("%s: %w%s", options.Program, err, b.lastWords())
}

// load watches the log meanwhile, since a browser that may not be driven says so there, and then runs on without reading its pipe.
func (b *Browser) load(ctx context.Context, extension string) error {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		if Poll(watching, func() (bool, error) { return policyIn(b.log()) != nil, nil }) == nil {
			_ = b.cmd.Process.Kill()
			stop()
		}
	}()
	return b.devtools.root.call(watching, "Extensions.loadUnpacked", params{"path": extension}, nil)
}

func flags(profile string) []string {
	flags := []string{
		"--user-data-dir=" + profile, "--window-size=1280,900",
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging",
		"--no-first-run", "--no-default-browser-check", "--password-store=basic", "--use-mock-keychain",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		// On Windows the browser would restart itself and lose the pipe: in an administrator's terminal, or Edge in compatibility mode.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch",
	}
	if !Sandboxed() {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// Sandboxed says whether the browser keeps its own sandbox. It will not start with it as root.
func Sandboxed() bool { return os.Geteuid() != 0 }

func (b *Browser) start() error {
	log, err := os.Create(b.logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirCommands.Close()
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirReplies.Close()

	b.cmd.Stderr = log
	passPipes(b.cmd, theirCommands, theirReplies)
	b.devtools = newDevtools(commands, replies)
	started := make(chan error)
	go func() {
		// Linux sends a child its parent-death signal when the thread that started it ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- b.cmd.Start()
		_ = b.cmd.Wait()
		endHelpers(b.cmd)
		commands.Close()
		replies.Close()
		close(b.exited)
	}()
	return <-started
}

func (b *Browser) log() string {
	text, _ := os.ReadFile(b.logPath)
	return string(text)
}

// lastWords is the end of the browser's log, which says why it would not start.
func (b *Browser) lastWords() string {
	lines := strings.Split(b.log(), "\n")
	return strings.TrimRight("\n  "+strings.Join(lines[max(0, len(lines)-4):], "\n  "), "\n ")
}

// Exited is closed once the browser has ended, as when the user closes it.
func (b *Browser) Exited() <-chan struct{} { return b.exited }

// Close ends the browser and waits for it.
func (b *Browser) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = b.devtools.root.call(ctx, "Browser.close", nil, nil)
	select {
	case <-b.exited:
	case <-ctx.Done():
		_ = b.cmd.Process.Kill()
		<-b.exited
	}
}
