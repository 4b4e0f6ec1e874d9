package health

import "context"

// These tests are of the other checks. Package headless tests browser.headless, with the real browser.
func init() { tryChromium = func(context.Context, string) error { return nil } }
