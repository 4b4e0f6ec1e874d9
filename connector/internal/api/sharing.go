package api

import (
	_ "embed" // for the page
	"html/template"
	"net/http"

	"reckon/extension"
	"reckon/protocol"
)

var (
	//go:embed link.html
	linkHTML string
	linkPage = template.Must(template.New("link").Parse(linkHTML))
)

func (s *Server) sharingRoutes(handle func(method, path string, serve route), investigation string) {
	handle(http.MethodGet, investigation+"/shares", s.sharing)
	handle(http.MethodPatch, investigation+"/shares", s.share)
	handle(http.MethodPost, investigation+"/runs", s.runShared)
	handle(http.MethodPost, investigation+"/copies", s.copyInvestigation)
	handle(http.MethodGet, protocol.LinkPath+"{kind:investigations|reports}/{id:[a-z0-9]+}", s.link)
}

func (s *Server) sharing(c *call) error {
	return c.reply(s.Investigations.Sharing(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) share(c *call) error {
	var change protocol.SharingChange
	if err := c.decode(&change); err != nil {
		return err
	}
	return c.reply(s.Investigations.Share(c.ctx, c.who, c.pathValue("id"), change))
}

func (s *Server) runShared(c *call) error {
	return c.reply(s.Investigations.Run(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) copyInvestigation(c *call) error {
	return c.reply(s.Investigations.Copy(c.ctx, c.who, c.pathValue("id")))
}

// link is a web address because mail and chat will not open an extension's. It reads nothing from the store.
func (s *Server) link(c *call) error {
	var pages []string
	for _, id := range append([]string{extension.ID}, s.Config.ExtensionIDs...) {
		pages = append(pages, "chrome-extension://"+id+"/open.html?"+c.pathValue("kind")+"="+c.pathValue("id"))
	}
	c.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	c.w.Header().Set("Content-Security-Policy",
		"default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src chrome-extension:; frame-ancestors 'none'")
	var instead string
	if c.pathValue("kind") == "reports" {
		instead = protocol.ReadersPath + "/" + c.pathValue("id")
	}
	return linkPage.Execute(c.w, map[string]any{"Pages": pages, "Instead": instead})
}
