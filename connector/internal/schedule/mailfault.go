package schedule

import (
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/textproto"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"
	"golang.org/x/oauth2"

	"reckon/connector/internal/reference"
)

// maxReasonLength keeps the sentence with which Exchange opens, and little of the dump that follows it.
const maxReasonLength = 300

const (
	askHealth = "Whoever runs the connector can check it with `reckon health`."
	useOAuth  = "This server takes no password, right or wrong. Set mail.oauth in its place."
)

// MailFault is why the mail server could not be used. Its text holds no secret.
type MailFault struct {
	// What has no full stop. Remedy is for whoever runs the connector, and is empty unless the cause is known.
	What, Remedy string

	// reason is a server's own reply if replied is set. Otherwise it may name a host, and is not for users.
	reason  string
	replied bool
	then    recourse
}

func (f *MailFault) Error() string { return f.reason }

func (f *MailFault) refusal() *refusal {
	words := strings.ToUpper(f.What[:1]) + f.What[1:]
	if f.replied {
		words += " (" + f.reason + ")"
	}
	words += "."
	if f.Remedy != "" {
		words += " " + f.Remedy
	}
	return &refusal{words, f.then, f}
}

// faultOf explains an error from the mail server or from the token's.
func faultOf(err error, secrets []string) *MailFault {
	fault := classify(err)
	fault.reason = plainReason(fault.reason, secrets)
	// Exchange gives these at whichever stage it notices, and shares their codes with other causes.
	switch reason := strings.ToLower(fault.reason); {
	case !fault.replied:
	case strings.Contains(reason, "basic authentication is"):
		fault.What, fault.Remedy, fault.then = "the mail server has basic authentication turned off", useOAuth, giveUp
	case strings.Contains(reason, "smtpclientauthentication is disabled"):
		fault.What, fault.Remedy, fault.then = "the mail server has SMTP turned off", "Turn on Authenticated SMTP for the mailbox.", giveUp
	case strings.Contains(reason, "sendasdenied"):
		fault.What, fault.then = "the mail server refused the connector's own address", giveUp
		fault.Remedy = "Set mail.from to the mailbox that logs in, or give that mailbox Send As for it."
	}
	return fault
}

func classify(err error) *MailFault {
	if sending, ok := errors.AsType[*mail.SendError](err); ok {
		return sendFault(sending)
	}
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The rest of the body may be a proxy's page.
		reason := fmt.Sprint(refused.Response.StatusCode, " ", refused.ErrorCode, " ", refused.ErrorDescription)
		if status := refused.Response.StatusCode; status >= 500 || status == http.StatusTooManyRequests {
			return &MailFault{"the connector could get no token for the mail server for now", "", reason, true, tryAgain}
		}
		const remedy = "Check mail.oauth, and that its secret has not expired."
		return &MailFault{"the connector was refused a token for the mail server", remedy, reason, true, giveUp}
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		reason := fmt.Sprint(reply.Code, " ", reply.Msg)
		if reply.Code >= 500 {
			return &MailFault{"the mail server refused the connector's login", "", reason, true, giveUp}
		}
		return &MailFault{"the mail server could not open a session for now", "", reason, true, tryAgain}
	}
	fault := &MailFault{What: "the connector could not open a session with the mail server", reason: err.Error(), then: tryAgain}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errNoToken):
		fault.What, fault.Remedy = "the connector could get no token for the mail server", "Check mail.oauth's token_url, proxy and ca_file."
	case untrusted:
		fault.What, fault.then = "the mail server's certificate is not trusted", giveUp
	case errors.Is(err, mail.ErrNoSupportedAuthDiscovered):
		fault.What, fault.Remedy, fault.then = "the mail server offers no login with a password", useOAuth, giveUp
	case errors.Is(err, mail.ErrXOauth2AuthNotSupported):
		fault.What, fault.Remedy, fault.then = "the mail server takes no token", "Remove mail.oauth, and put a password in mail.url.", giveUp
	}
	return fault
}

func sendFault(sending *mail.SendError) *MailFault {
	// The library gives the server's words only in its own text, between the stage and what was affected.
	reason, _, _ := strings.Cut(strings.TrimPrefix(sending.Error(), sending.Reason.String()+": "), ", affected ")
	code, words, _ := strings.Cut(reason, " ")
	if quoted, err := strconv.QuotedPrefix(words); err == nil {
		words, _ = strconv.Unquote(quoted)
	}
	fault := &MailFault{reason: code + " " + words, replied: sending.ErrorCode() != 0}
	switch {
	case !fault.replied && sending.Reason == mail.ErrSMTPDataClose:
		fault.What = "the mail server took the message and gave no answer, so it may or may not have arrived"
	case !fault.replied:
		fault.What, fault.then = "the connection to the mail server broke", tryAgain
	case sending.IsTemp():
		fault.What, fault.then = "the mail server could not take the message for now", tryAgain
	case sending.Reason == mail.ErrSMTPMailFrom:
		fault.What = "the mail server refused the connector's own address"
	case sending.Reason == mail.ErrSMTPRcptTo:
		fault.What = "the mail server refused this address"
		if !strings.HasPrefix(sending.EnhancedStatusCode(), "5.7.") {
			fault.Remedy = "Check how it is spelt."
		}
	default:
		fault.What, fault.then = "the mail server refused the message", sendWord
	}
	return fault
}

// encodedRun is longer than any word, and may be a part of a login that a server quotes back.
var encodedRun = regexp.MustCompile(`[\w+/=-]{40,}`)

// plainReason makes one short line. A backtick would start a command in the panel.
func plainReason(reason string, secrets []string) string {
	for _, secret := range secrets {
		for _, spelt := range []string{secret, url.QueryEscape(secret), base64.StdEncoding.EncodeToString([]byte(secret))} {
			if spelt != "" {
				reason = strings.ReplaceAll(reason, spelt, "…")
			}
		}
	}
	reason = strings.Join(strings.Fields(encodedRun.ReplaceAllString(reason, "…")), " ")
	return clipped(reference.Harmless(strings.ReplaceAll(reason, "`", "'"), ""), maxReasonLength)
}

func clipped(text string, length int) string {
	if characters := []rune(text); len(characters) > length {
		return string(characters[:length]) + "…"
	}
	return text
}
