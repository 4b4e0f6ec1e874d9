package schedule

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/config"
	"reckon/connector/internal/reference"
)

// maxWebhookBytes is below the size at which chat services cut a message, or split it and so break its fence.
const maxWebhookBytes = 15_000

// Slack reads <…> as a link or a mention even in a code block. A zero-width space after each backtick keeps three from ending the block.
var chatEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "`\u200b")

func postWebhook(ctx context.Context, cfg *config.Config, name, id string, l letter) *refusal {
	const ask = " Whoever runs the connector can check its address."
	client, err := cfg.HTTPClient()
	if err != nil {
		return &refusal{words: "The connector's proxy or ca_file cannot be used. Whoever runs it will find the cause in `reckon health`.", cause: err}
	}
	defer client.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(ctx, attemptTime)
	defer cancel()
	var begun atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { begun.Store(true) }})
	body, _ := json.Marshal(map[string]string{"text": chatText(l)})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, cfg.Webhooks[name], bytes.NewReader(body))
	var response *http.Response
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Reckon-Delivery", id)
		response, err = client.Do(request)
	}
	if err != nil {
		// The address is a secret.
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		if begun.Load() {
			return &refusal{"The webhook took the message and gave no answer, so it may or may not have arrived.", giveUp, err}
		}
		return &refusal{"The webhook could not be reached." + ask, tryAgain, err}
	}
	defer response.Body.Close()
	status := response.StatusCode
	answer := fmt.Errorf("%d %s", status, http.StatusText(status))
	switch {
	case status/100 == 2:
		return nil
	case status == http.StatusGatewayTimeout:
		return &refusal{fmt.Sprintf("The webhook answered %v, so the message may or may not have arrived.", answer), giveUp, answer}
	case status == http.StatusRequestEntityTooLarge:
		return &refusal{fmt.Sprintf("The webhook answered %v. Make the report show fewer rows.", answer), sendWord, answer}
	case status/100 == 5, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		return &refusal{fmt.Sprintf("The webhook answered %v.", answer), tryAgain, askedPause{answer, retryAfter(response.Header)}}
	}
	return &refusal{fmt.Sprintf("The webhook answered %v.", answer) + ask, giveUp, answer}
}

// retryAfter reads seconds, which some services give with a fraction, or a date.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	length, _ := time.ParseDuration(value + "s")
	return length
}

// chatText is one code block, where no chat service's markup applies and a table's columns line up.
// A long report loses whole lines, never a part of a figure, and says how many.
func chatText(l letter) string {
	escape := func(text string) string { return chatEscapes.Replace(reference.Harmless(text, "\n\t")) }
	lines := strings.Split(escape(l.around(l.message)), "\n")
	var text strings.Builder
	for i, line := range lines {
		if text.Len()+len(line) > maxWebhookBytes {
			fmt.Fprintf(&text, "[This is too long for a chat message, and is cut %s short. Open the report to read it all.]\n", english.Plural(len(lines)-i, "line", ""))
			break
		}
		text.WriteString(line + "\n")
	}
	return "```\n" + text.String() + "```" + l.linkLine()
}
