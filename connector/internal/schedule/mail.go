package schedule

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"net/textproto"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/wneessen/go-mail"

	"reckon/connector/internal/config"
	"reckon/connector/internal/reference"
)

const workbookType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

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
	client, err := mailClient(cfg)
	if err != nil {
		return &refusal{words: "The connector's settings for email cannot be used. Whoever runs it will find the cause in `reckon health`.", cause: err}
	}
	// Once connected, the library heeds only its own time limit.
	sent := make(chan error, 1)
	// Whoever sets it first decides whether the message may leave.
	var decided atomic.Bool
	go func() {
		err := client.DialWithContext(ctx)
		if err == nil {
			if !decided.Swap(true) {
				err = client.Send(message)
			}
			defer client.Close()
		}
		sent <- err
	}()
	select {
	case err = <-sent:
	case <-ctx.Done():
		if decided.Swap(true) {
			return &refusal{cutOff, giveUp, ctx.Err()}
		}
		return mailRefusal(ctx.Err())
	}
	if message.IsDelivered() {
		return nil
	}
	return mailRefusal(err)
}

func mailRefusal(err error) *refusal {
	const ask = " Whoever runs the connector can check it with `reckon health`."
	if sending, ok := errors.AsType[*mail.SendError](err); ok {
		code := strings.TrimSpace(fmt.Sprint(sending.ErrorCode(), " ", sending.EnhancedStatusCode()))
		switch {
		case sending.ErrorCode() == 0 && sending.Reason == mail.ErrSMTPDataClose:
			return &refusal{"The mail server took the message and gave no answer, so it may or may not have arrived.", giveUp, err}
		case sending.ErrorCode() == 0:
			return &refusal{"The connection to the mail server broke." + ask, tryAgain, err}
		case sending.IsTemp():
			return &refusal{"The mail server could not take the message for now (" + code + ").", tryAgain, err}
		case sending.Reason == mail.ErrSMTPMailFrom:
			return &refusal{"The mail server refused the connector's own address (" + code + "). Its reason is in the connector's log.", giveUp, err}
		case sending.Reason == mail.ErrSMTPRcptTo:
			return &refusal{"The mail server refused this address (" + code + "). Check how it is spelt.", giveUp, err}
		}
		return &refusal{"The mail server refused the message (" + code + "), perhaps for its size. Its reason is in the connector's log.", sendWord, err}
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok && reply.Code >= 500 {
		return &refusal{fmt.Sprintf("The mail server refused the connector's login (%d).", reply.Code) + ask, giveUp, err}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &refusal{"The mail server's certificate is not trusted." + ask, giveUp, err}
	}
	return &refusal{"The connector could not open a session with the mail server." + ask, tryAgain, err}
}

// CheckMail logs in to the mail server, and sends nothing. Its error holds no password.
func CheckMail(ctx context.Context, cfg *config.Config) error {
	client, err := mailClient(cfg)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return err
	}
	return client.Close()
}

func mailClient(cfg *config.Config) (*mail.Client, error) {
	server := cfg.Mail.URL
	verified, err := cfg.MailTLS()
	if err != nil {
		return nil, err
	}
	options := []mail.Option{mail.WithTimeout(attemptTime), mail.WithTLSConfig(verified), mail.WithoutNoop()}
	usualPort := "587"
	switch {
	case server.Scheme == "smtps":
		options, usualPort = append(options, mail.WithSSL()), "465"
	case config.IsLoopback(server.Hostname()):
		options, usualPort = append(options, mail.WithTLSPolicy(mail.NoTLS)), "25"
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	port, _ := strconv.Atoi(cmp.Or(server.Port(), usualPort))
	options = append(options, mail.WithPort(port))
	if server.User != nil {
		password, _ := server.User.Password()
		options = append(options, mail.WithUsername(server.User.Username()), mail.WithPassword(password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
	}
	return mail.NewClient(server.Hostname(), options...)
}

func compose(settings *config.Mail, to, id string, l letter) (*mail.Msg, error) {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	message.FromMailAddress(settings.From)
	message.Subject(headerText(l.subject))
	message.SetMessageIDWithValue(id + settings.From.Address[strings.LastIndex(settings.From.Address, "@"):])
	// These keep out-of-office replies away.
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetGenHeader("X-Auto-Response-Suppress", "All")

	var page strings.Builder
	// The browser has written the report's HTML, in which each cell and title is text.
	err := mailTemplate.Execute(&page, map[string]any{
		"Lang": l.mail.Lang, "Subject": l.subject, "Above": l.above, "Report": template.HTML(l.mail.HTML), "Link": l.link, "Below": l.below,
	})
	message.SetBodyString(mail.TypeTextPlain, reference.Harmless(l.around(l.mail.Text)+l.linkLine(), bodySpaces))
	message.AddAlternativeString(mail.TypeTextHTML, reference.Harmless(page.String(), bodySpaces))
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
