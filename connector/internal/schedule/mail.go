package schedule

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"mime/quotedprintable"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/wneessen/go-mail"

	"reckon/connector/internal/config"
	"reckon/connector/internal/reference"
)

const workbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// maxHTMLBytes is counted after encoding. Gmail hides whatever follows the first 102 KB.
const maxHTMLBytes = 100_000

// bodySpaces are the only control characters that a body keeps.
const bodySpaces = "\r\n\t"

var (
	//go:embed mail.html
	mailLayout   string
	mailTemplate = template.Must(template.New("").Parse(mailLayout))

	notInFileNames = regexp.MustCompile(`[^\pL\pM\pN .,()_-]+`)
)

func sendMail(ctx context.Context, cfg *config.Config, to, id string, l letter) *refusal {
	message, err := compose(cfg.Mail, to, id, l)
	if err != nil {
		return &refusal{words: "The email could not be put together. Whoever runs the connector will find the cause in its log.", cause: err}
	}
	session, err := newMailSession(cfg)
	if err != nil {
		return &refusal{words: "The connector's settings for email cannot be used. Whoever runs it will find the cause in `reckon health`.", cause: err}
	}
	// Once connected, the library heeds only its own time limit.
	sent := make(chan *MailFault, 1)
	// Whoever sets it first decides whether the message may leave.
	var decided atomic.Bool
	go func() {
		if fault := session.open(ctx); fault != nil {
			fault.Remedy = cmp.Or(fault.Remedy, askHealth)
			sent <- fault
			return
		}
		defer session.client.Close()
		if decided.Swap(true) {
			return
		}
		if err := session.client.Send(message); err != nil && !message.IsDelivered() {
			sent <- faultOf(err, session.secrets)
		}
		close(sent)
	}()
	select {
	case fault := <-sent:
		if fault == nil {
			return nil
		}
		return fault.refusal()
	case <-ctx.Done():
		if decided.Swap(true) {
			return &refusal{cutOff, giveUp, ctx.Err()}
		}
		return faultOf(ctx.Err(), nil).refusal()
	}
}

// roomInMail is how many bytes the report's HTML may take, as it is sent.
func (l letter) roomInMail() int {
	// This is for the paragraphs that may yet be added: that the run was not kept, or that the letter had to wait.
	const spare = 1_500
	page, _ := l.page()
	var sent bytes.Buffer
	encoder := quotedprintable.NewWriter(&sent)
	_, _ = encoder.Write([]byte(page))
	_ = encoder.Close()
	return maxHTMLBytes - sent.Len() - spare
}

func (l letter) page() (string, error) {
	var page strings.Builder
	// The browser has written the report's HTML, in which each cell and title is text.
	err := mailTemplate.Execute(&page, map[string]any{
		"Lang": l.mail.Lang, "Subject": l.subject, "Above": l.above, "Report": template.HTML(l.mail.HTML), "Link": l.link, "Below": l.below,
	})
	return reference.Harmless(page.String(), bodySpaces), err
}

func compose(settings *config.Mail, to, id string, l letter) (*mail.Msg, error) {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	message.FromMailAddress(settings.From)
	message.Subject(headerText(l.subject))
	message.SetMessageIDWithValue(id + settings.From.Address[strings.LastIndex(settings.From.Address, "@"):])
	// These keep out-of-office replies away.
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetGenHeader("X-Auto-Response-Suppress", "All")

	page, err := l.page()
	message.SetBodyString(mail.TypeTextPlain, reference.Harmless(l.around(l.mail.Text)+l.linkLine(), bodySpaces))
	message.AddAlternativeString(mail.TypeTextHTML, page)
	for _, chart := range l.mail.Charts {
		err = errors.Join(err, message.EmbedReader(chart.Name, bytes.NewReader(chart.Content), mail.WithFileContentType("image/png")))
	}
	if book := l.workbook; book != nil {
		name := notInFileNames.ReplaceAllString(book.Name, "_")
		err = errors.Join(err, message.AttachReader(name, bytes.NewReader(book.Content), mail.WithFileContentType(workbookType)))
	}
	return message, errors.Join(err, message.To(to))
}

// headerText makes one line that reads back as it is written. The library encodes what is not ASCII, but would let
// through text that looks encoded already, which a mail program would decode, and a word too long for a line.
func headerText(text string) string {
	words := strings.Fields(text)
	text = reference.Harmless(strings.Join(words, " "), "")
	if !strings.Contains(text, "=?") && !slices.ContainsFunc(words, func(word string) bool { return len(word) > 70 }) {
		return text
	}
	var encoded []string
	for part := range slices.Chunk([]rune(text), 11) {
		encoded = append(encoded, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(part)))+"?=")
	}
	return strings.Join(encoded, " ")
}
