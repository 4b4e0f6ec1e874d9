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
	"sync/atomic"
	"time"

	"reckon/connector/internal/config"
)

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
	webhook := cfg.Webhooks[name]
	body, _ := json.Marshal(chatFormats[webhook.Format].request(l))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, webhook.URL, bytes.NewReader(body))
	var response *http.Response
	if err == nil {
		if webhook.Format == config.FormatDiscord {
			// Otherwise Discord answers before it has saved the message, and reports no failure.
			query := request.URL.Query()
			query.Set("wait", "true")
			request.URL.RawQuery = query.Encode()
		}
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
	case status == http.StatusAccepted:
		advice := ` If it is a Teams workflow, the connector needs format = "teams" for it.`
		if webhook.Format == config.FormatTeams {
			advice = " If it is missing, the workflow's run history says why."
		}
		return &refusal{fmt.Sprintf("The webhook answered %v, which does not say that it was posted.", answer) + advice, assumeSent, answer}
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
