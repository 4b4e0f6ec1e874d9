package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

const pollInterval = 50 * time.Millisecond

// Page is a tab or a side panel.
type Page struct {
	devtools *devtools
	session  string
}

// Page waits until there is a page at url.
func (b *Browser) Page(ctx context.Context, url string) (*Page, error) {
	var attached struct{ SessionID string }
	err := Poll(ctx, func() (bool, error) {
		var found struct {
			TargetInfos []struct{ TargetID, URL string }
		}
		if err := b.devtools.call(ctx, "", "Target.getTargets", nil, &found); err != nil {
			return false, err
		}
		for _, target := range found.TargetInfos {
			if target.URL == url {
				args := params{"targetId": target.TargetID, "flatten": true}
				return true, b.devtools.call(ctx, "", "Target.attachToTarget", args, &attached)
			}
		}
		return false, nil
	})
	return &Page{devtools: b.devtools, session: attached.SessionID}, err
}

// Navigate returns once the page has begun to show url.
func (p *Page) Navigate(ctx context.Context, url string) error {
	var result struct{ ErrorText string }
	if err := p.call(ctx, "Page.navigate", params{"url": url}, &result); err != nil {
		return err
	}
	if result.ErrorText != "" {
		return errors.New("the browser could not open " + url + ": " + result.ErrorText)
	}
	return nil
}

// Until calls a JavaScript function, as if at a user's gesture, until it gives true.
func (p *Page) Until(ctx context.Context, function string, args ...any) error {
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return err
	}
	evaluate := params{
		"expression":   "(" + function + ")(..." + string(list) + ")",
		"awaitPromise": true, "returnByValue": true, "userGesture": true,
	}
	return Poll(ctx, func() (bool, error) {
		var outcome struct {
			Result           struct{ Value any }
			ExceptionDetails *struct{ Exception struct{ Description string } }
		}
		if err := p.call(ctx, "Runtime.evaluate", evaluate, &outcome); err != nil {
			return false, err
		}
		if thrown := outcome.ExceptionDetails; thrown != nil {
			return false, errors.New(thrown.Exception.Description)
		}
		return outcome.Result.Value == true, nil
	})
}

// Resize lays the page out at a size in CSS pixels, each drawn as two.
func (p *Page) Resize(ctx context.Context, width, height int) error {
	size := params{"width": width, "height": height, "deviceScaleFactor": 2, "mobile": false}
	return p.call(ctx, "Emulation.setDeviceMetricsOverride", size, nil)
}

// Screenshot returns a PNG of the page.
func (p *Page) Screenshot(ctx context.Context) ([]byte, error) {
	var shot struct{ Data []byte }
	err := p.call(ctx, "Page.captureScreenshot", nil, &shot)
	return shot.Data, err
}

func (p *Page) call(ctx context.Context, method string, args params, result any) error {
	return p.devtools.call(ctx, p.session, method, args, result)
}

// Poll checks again and again until done is true, or fails.
func Poll(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}
