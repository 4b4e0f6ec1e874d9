package api

import (
	"bytes"
	"errors"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"reckon/connector/internal/readers"
	"reckon/connector/internal/report"
	"reckon/protocol"
)

// pagePolicy allows no script, and no request but a link or a form's own.
const pagePolicy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *Server) readerRoutes(handle func(method, path string, serve route)) {
	handle(http.MethodGet, protocol.ReadersPath, s.listPages)
	handle(http.MethodGet, protocol.ReadersPath+"/", s.listPages)
	const one = protocol.ReadersPath + "/{id:[a-z0-9]+}"
	handle(http.MethodGet, one, s.openPage)
	handle(http.MethodGet, one+"/kept", func(c *call) error { return c.showMade(s.Readers.ListKept(c.ctx, c.who, c.pathValue("id"))) })
	handle(http.MethodGet, one+"/kept/{run:[a-z0-9]+}", func(c *call) error {
		return c.showMade(s.Readers.OpenKept(c.ctx, c.who, c.pathValue("id"), c.pathValue("run")))
	})
	handle(http.MethodPost, pageCodePath, s.enterCode)
	handle(http.MethodGet, pageSignInPath, s.startPageSignIn)
	handle(http.MethodGet, protocol.ReadersRedirectPath, s.finishPageSignIn)
	handle(http.MethodPost, protocol.ReadersPath+"/sign-out", s.signOut)
}

func isPage(r *http.Request) bool {
	return strings.HasPrefix(path.Clean(r.URL.Path)+"/", protocol.ReadersPath+"/")
}

func (s *Server) listPages(c *call) error { return c.showMade(s.Readers.List(c.ctx, c.who)) }

func (s *Server) openPage(c *call) error {
	// The form's hidden days would mislead in a link that is passed on.
	query := c.r.URL.Query()
	if name := query.Get(report.QueryPeriod); name != "" && name != string(protocol.PeriodCustom) && query.Has(report.QueryFrom) {
		query.Del(report.QueryFrom)
		query.Del(report.QueryTo)
		return c.seeOther(c.r.URL.Path + "?" + query.Encode())
	}
	return c.showMade(s.Readers.Open(c.ctx, c.who, c.pathValue("id"), c.r.URL.RawQuery))
}

// showMade answers with a service's page, or passes its error on.
func (c *call) showMade(page readers.Page, err error) error {
	switch c.page = page; {
	case err != nil:
		return err
	case c.page.Failed:
		return c.show(http.StatusInternalServerError)
	}
	return c.show(http.StatusOK)
}

// showProblem puts a problem on the page that was being made, or asks its caller to sign in.
func (s *Server) showProblem(c *call, problem *protocol.Problem, cause error) {
	status := statusOf[problem.Code]
	if status == http.StatusConflict {
		status = http.StatusServiceUnavailable // The browser is missing, or busy.
	}
	if wait, ok := errors.AsType[*readers.Wait](cause); ok {
		c.w.Header().Set("Retry-After", strconv.Itoa(wait.Seconds))
	} else if status == http.StatusTooManyRequests {
		c.w.Header().Set("Retry-After", "5")
	}
	message := problem.Message
	if status == http.StatusUnauthorized && c.page.Door == nil {
		c.who.User = ""
		s.showDoor(c, c.r.URL.RequestURI())
		// The cause speaks of the panel, and is in the audit log.
		message = "Your access from this browser has ended. Sign in again, or ask whoever looks after Reckon."
	}
	if !errors.Is(cause, errSignedOut) {
		c.page.Problem = message
	}
	if err := c.show(status); err != nil {
		s.Log.Error("cannot make a page", "error", err)
	}
}

func (c *call) show(status int) error {
	c.page.User = c.who.User
	var page bytes.Buffer
	if err := c.page.Write(&page, status); err != nil {
		return err
	}
	header := c.w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("Referrer-Policy", "same-origin")
	_ = http.NewResponseController(c.w).SetWriteDeadline(time.Now().Add(4 * stallTime))
	c.w.WriteHeader(status)
	_, _ = page.WriteTo(c.w) // A failed write means that the caller has gone.
	return nil
}

func (c *call) seeOther(address string) error {
	http.Redirect(c.w, c.r, address, http.StatusSeeOther)
	return nil
}
