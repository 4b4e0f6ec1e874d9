package readers

import (
	"cmp"
	_ "embed" // for the page
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"reckon/extension"
	"reckon/protocol"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string

	pageFuncs    = template.FuncMap{"styles": sync.OnceValue(styles), "pieces": pieces}
	pageTemplate = template.Must(template.New("page").Funcs(pageFuncs).Parse(pageHTML))

	headings = map[int]string{http.StatusNotFound: "Not found", http.StatusForbidden: "This is not open to you"}
)

// Page is the way in, the list, a report or what was kept of one. Any of them may have a Problem.
type Page struct {
	Title, User, Problem string

	Door *Door

	IsList  bool
	Reports []protocol.ReportSummary

	ID     string
	Fields []Field
	Byline string
	Lang   string
	// Sheet was written by the connector's own browser, with the views of a saved page.
	Sheet template.HTML
	// Failed is the run's verdict, which Sheet has in words.
	Failed bool

	// Kept are the report's kept runs. With ListsKept the page is their list, and with KeptPage it is one of them.
	Kept      []protocol.KeptRun
	ListsKept bool
	KeptPage  *protocol.KeptPage
}

// Door is the ways to sign in, which lead to Next.
type Door struct {
	protocol.WaysIn
	Next string
}

// Write writes the page that answers with a status.
func (p Page) Write(w io.Writer, status int) error {
	p.Title = cmp.Or(p.Title, headings[status], "This page cannot be shown")
	return pageTemplate.Execute(w, p)
}

// styles add to those of a saved page. A binary that was built without the extension has none of those, and says so at its first run.
func styles() template.CSS {
	files, _ := extension.Files()
	saved, _ := fs.ReadFile(files, "print.css")
	return template.CSS(string(saved) + pageCSS)
}

// pieces cuts a message at its backticks, between which it has commands.
func pieces(message string) (pairs [][2]string) {
	for message != "" {
		var text, command string
		text, message, _ = strings.Cut(message, "`")
		command, message, _ = strings.Cut(message, "`")
		pairs = append(pairs, [2]string{text, command})
	}
	return pairs
}
