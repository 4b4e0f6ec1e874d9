package kept

import "regexp"

// A page's own policy comes after this one, and so can only narrow it.
const opening = `<!doctype html><meta http-equiv="Content-Security-Policy" ` +
	`content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'">`

// activeTag opens an element that no document has. A tag's name has no other spelling, so no parser can find one that this does not.
var activeTag = regexp.MustCompile(`<((?i:a|area|base|embed|form|frame|iframe|input|link|object|script|textarea)[\s/>])`)

// inert readies a page for its frame. The sandbox and the policy stop scripts, forms and requests, but neither
// stops <link rel=preconnect>, nor a link or a field from looking real. So such tags become text.
func inert(page string) string { return opening + activeTag.ReplaceAllString(page, "&lt;$1") }
