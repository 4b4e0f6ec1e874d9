package headless

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"reckon/connector/internal/browser"
	"reckon/extension"
	"reckon/protocol"
)

const (
	extensionURL = "chrome-extension://" + extension.ID + "/"
	startTime    = 2 * time.Minute
	// A browser that takes answerTime over nothing has hung. It is asked every pulse.
	pulse      = 5 * time.Second
	answerTime = time.Minute
)

var (
	errIdle = errors.New("it was idle")
	errLost = protocol.Problemf(protocol.ProblemInternal,
		"The connector's browser crashed or hung, perhaps for lack of memory. Try again, which starts a new one.")
)

// chromium is one life of the browser, with the listener that only it knows of.
type chromium struct {
	browser *browser.Browser
	// host is the page that does all the work: extension/src/headless.
	host    *browser.Page
	address string
	life    context.Context
	end     context.CancelCauseFunc
	// undo is run backwards at the end.
	undo []func()

	// The pool's lock guards these.
	holds, runs int
	idle        *time.Timer
}

func (p *Pool) start(ctx context.Context) (*chromium, error) {
	program, err := Find(p.connector.Settings())
	if err != nil {
		return nil, err
	}
	c := &chromium{}
	c.life, c.end = context.WithCancelCause(p.life)
	patient, cancel := context.WithTimeoutCause(ctx, startTime, errors.New("it was not ready after "+startTime.String()))
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	if err := c.launch(patient, program, p.connector, p.log); err != nil {
		c.end(err)
		c.cleanUp()
		if stopped := cmp.Or(context.Cause(ctx), context.Cause(p.life)); stopped != nil {
			return nil, stopped
		}
		p.log.Error("the browser would not start", "error", err)
		return nil, &StartError{Cause: err, Remedy: browser.Remedy(program, err)}
	}
	p.log.Info("browser started", "program", program, "sandboxed", browser.Sandboxed())
	p.browsers.Go(func() {
		c.watch()
		if errors.Is(context.Cause(c.life), errLost) {
			p.log.Warn("the browser crashed or hung")
		}
		c.cleanUp()
		p.log.Info("browser ended")
	})
	return c, nil
}

// Try starts a browser as a pool would, and ends it. It has no routes to call.
func Try(ctx context.Context, program string) error {
	c := &chromium{life: ctx}
	defer c.cleanUp()
	return c.launch(ctx, program, http.NotFoundHandler(), slog.New(slog.DiscardHandler))
}

// StartError is a browser that would not start. Its Cause names paths, so it is for IT alone.
type StartError struct {
	Cause error
	// Remedy is the next step for IT.
	Remedy string
}

func (e *StartError) Error() string { return e.Unwrap().Error() }

// Unwrap gives the Problem that anyone may be shown.
func (e *StartError) Unwrap() error {
	if policy, managed := errors.AsType[*browser.PolicyError](e.Cause); managed {
		return protocol.Problemf(protocol.ProblemInternal, "The connector's browser would not start: %v. %s", policy, e.Remedy)
	}
	return protocol.Problemf(protocol.ProblemInternal,
		"The connector's browser would not start. Whoever runs the connector can see why with `reckon health`.")
}

func (c *chromium) launch(ctx context.Context, program string, routes http.Handler, log *slog.Logger) error {
	folder, remove, err := newFolder(program)
	if err != nil {
		return err
	}
	c.undo = append(c.undo, remove)
	options := browser.Options{Program: program, Folder: folder, Extension: filepath.Join(folder, "extension")}
	if err := unpack(options.Extension); err != nil {
		return err
	}
	if options.ConfinedTo, err = c.listen(routes, log); err != nil {
		return err
	}
	c.address = "http://" + options.ConfinedTo
	if c.browser, err = browser.Launch(ctx, options); err != nil {
		return err
	}
	c.undo = append(c.undo, c.browser.Close)
	if c.host, err = c.browser.Page(ctx, "about:blank"); err != nil {
		return err
	}
	if err := c.host.Navigate(ctx, extensionURL+"headless.html"); err != nil {
		return err
	}
	return c.host.Until(ctx, `() => "reckon" in globalThis`)
}

func unpack(folder string) error {
	files, err := extension.Files()
	if err != nil {
		return err
	}
	if _, err := fs.Stat(files, "headless.html"); err != nil {
		return errors.New("this binary was built without the extension. Build it with `go tool task build`")
	}
	return os.CopyFS(folder, files)
}

// listen serves the routes on loopback, so that the browser needs neither a running service nor its certificate.
func (c *chromium) listen(routes http.Handler, log *slog.Logger) (address string, _ error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{
		Handler:           routes,
		BaseContext:       func(net.Listener) context.Context { return c.life },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	go func() { _ = server.Serve(listener) }()
	c.undo = append(c.undo, func() {
		// Its requests have been cancelled, and need a moment to record that.
		ctx, cancel := context.WithTimeout(context.Background(), stopTime)
		defer cancel()
		_ = server.Shutdown(ctx)
		_ = server.Close()
	})
	return listener.Addr().String(), nil
}

// watch returns when the browser's life is over.
func (c *chromium) watch() {
	for c.answers(c.life) {
		select {
		case <-c.life.Done():
		case <-c.host.Gone():
		case <-time.After(pulse):
		}
	}
}

// answers says whether the browser is well, and ends it if it is not.
func (c *chromium) answers(ctx context.Context) bool {
	patient, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	if c.life.Err() == nil && c.host.Evaluate(patient, nil, "() => {}") != nil && ctx.Err() == nil {
		c.end(errLost)
	}
	return c.life.Err() == nil
}

// do is work in the browser that ends if the browser does, and then says so.
func (c *chromium) do(ctx context.Context, work func(context.Context) error) error {
	joint, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	switch err := work(joint); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !c.answers(ctx):
		return context.Cause(c.life)
	default:
		return protocol.Problemf(protocol.ProblemInternal, "The connector's browser failed: %v. Try again.", err)
	}
}

// collectGarbage frees a finished job's rows and canvases. V8 alone lets hundreds of megabytes of them gather.
func (c *chromium) collectGarbage() {
	ctx, cancel := context.WithTimeout(c.life, answerTime)
	defer cancel()
	_ = c.host.CollectGarbage(ctx) // watch sees to a browser that fails
}

func (c *chromium) cleanUp() {
	for i := len(c.undo) - 1; i >= 0; i-- {
		c.undo[i]()
	}
}
