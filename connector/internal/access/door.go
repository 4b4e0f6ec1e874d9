package access

import (
	"errors"
	"strings"
)

// Door is where someone comes in.
type Door int

// PanelDoor is no use to a reader, and PageDoor gives a token for a cookie.
const (
	AnyDoor Door = iota
	PanelDoor
	PageDoor
)

// pagePrefix is hashed with the rest of a token, as agentPrefix is.
const pagePrefix = "page_"

// ErrReadersCode is a reader's code at PanelDoor. It has not been spent.
var ErrReadersCode = errors.New("the code is a reader's")

// IsPages says that a token came from PageDoor. It opens only the readers' pages, whatever else its user may do.
func IsPages(token string) bool { return strings.HasPrefix(token, pagePrefix) }

func (d Door) newToken() string {
	if d == PageDoor {
		return pagePrefix + newToken()
	}
	return newToken()
}
