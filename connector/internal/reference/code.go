package reference

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"reckon/protocol"
)

var placePattern = regexp.MustCompile(`^(.+):([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?$`)

// Place reads a citation of code, as in {{s2["app/order.rb:14-20"]}}, and gives its file and lines if the step read them all.
// The panel's document/code.ts does the same, and both pass protocol/testdata/citations.json.
func (r Reference) Place(read []protocol.Excerpt) (string, error) {
	var place []string
	if len(r.Path) == 1 && r.Format == "" {
		place = placePattern.FindStringSubmatch(fmt.Sprint(r.Path[0]))
	}
	if place == nil {
		return "", fmt.Errorf(`code is cited by its file and lines, as in {{%s["app/order.rb:14-20"]}}`, r.Step)
	}
	first, _ := strconv.Atoi(place[2])
	last, _ := strconv.Atoi(cmp.Or(place[3], place[2]))
	for _, excerpt := range read {
		if excerpt.Path == place[1] && excerpt.First <= first && first <= last && last < excerpt.First+len(excerpt.Lines) {
			return place[0], nil
		}
	}
	return "", errors.New("step " + r.Step + " did not read those lines")
}
