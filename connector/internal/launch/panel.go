package launch

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"reckon/connector/internal/browser"
	"reckon/extension"
	"reckon/protocol"
)

const patience = 2 * time.Minute

const extensionURL = "chrome-extension://" + extension.ID

// pairAndOpen runs in any page of the extension. Opening a side panel needs a user's gesture.
const pairAndOpen = `async (connection) => {
	if (!globalThis.chrome?.sidePanel) return false;
	const { id: windowId } = await chrome.windows.getCurrent();
	await chrome.storage.local.set({ connection });
	await chrome.sidePanel.open({ windowId });
	return true;
}`

//go:embed page.html
var page string

// WithPatience bounds one task in the browser, such as opening the panel.
func WithPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, patience, fmt.Errorf("the browser was not done after %s", patience))
}

// OpenPanel starts a browser and opens its side panel, paired. The browser is closed when the launch ends.
func (s *Launched) OpenPanel(ctx context.Context) error {
	program, err := browser.Find(s.plan.Browser)
	if err != nil {
		return err
	}
	patient, cancel := WithPatience(ctx)
	defer cancel()
	if s.browser, err = browser.Launch(patient, browser.Options{Program: program, Folder: s.folder, Extension: s.ExtensionFolder()}); err != nil {
		return err
	}
	if err := s.pair(patient); err != nil {
		return errors.Join(err, s.closePanel(context.WithoutCancel(ctx)))
	}
	return nil
}

func (s *Launched) closePanel(ctx context.Context) error {
	if s.browser == nil {
		return nil
	}
	s.browser.Close()
	s.browser = nil
	who, err := s.app.Auth.Identify(ctx, s.token)
	if problem, ok := errors.AsType[*protocol.Problem](err); ok && problem.Code == protocol.ProblemUnauthorized {
		return nil // it never paired, or its user unpaired it
	} else if err != nil {
		return err
	}
	return s.app.Auth.Unpair(ctx, who)
}

func (s *Launched) pair(ctx context.Context) error {
	code, err := s.app.Auth.NewCode(ctx, s.plan.Grant)
	if err != nil {
		return err
	}
	paired, err := s.app.Auth.Pair(ctx, protocol.PairRequest{Code: code, Browser: "reckon " + s.plan.Command})
	if err != nil {
		return err
	}
	s.token = paired.Token
	tab, err := s.browser.Page(ctx, "about:blank")
	if err != nil {
		return err
	}
	if err := tab.Navigate(ctx, extensionURL+"/manifest.json"); err != nil {
		return err
	}
	if err := tab.Until(ctx, pairAndOpen, map[string]string{"address": s.address, "token": s.token}); err != nil {
		return err
	}
	if err := s.showWelcome(ctx, tab); err != nil {
		return err
	}
	_, err = s.browser.Page(ctx, extensionURL+"/sidepanel.html")
	return err
}

func (s *Launched) showWelcome(ctx context.Context, tab *browser.Page) error {
	file := filepath.Join(s.folder, "welcome.html")
	if err := os.WriteFile(file, []byte(strings.Replace(page, "WELCOME", s.plan.Welcome, 1)), 0o600); err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(file))}
	return tab.Navigate(ctx, address.String())
}
