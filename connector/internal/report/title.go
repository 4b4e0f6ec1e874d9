package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/period"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

const periodSuffix = ": {{period}}"

var openingHeading = regexp.MustCompile(`^#+ +(.*)\s*`)

// title names the draft. A question names its own period, as in "How did March go?", so a report
// that moves takes its answer's heading, or else the title of the query that has its period.
func (d *drafter) title(blocks []protocol.Block) string {
	title := d.thread.Investigation.Title
	if d.periodStep.ID != "" && !d.wasRenamed() {
		title = cmp.Or(d.periodStep.TitleTemplate, d.periodStep.Title+periodSuffix)
		if at := slices.IndexFunc(blocks, func(block protocol.Block) bool { return block.Text != "" }); at >= 0 {
			heading := openingHeading.FindStringSubmatch(blocks[at].Text)
			if heading != nil && len(reference.Find(heading[1])) == 0 {
				if title = heading[1]; !period.Placeholder.MatchString(title) {
					title += periodSuffix
				}
			}
		}
		if protocol.CheckName("", title) != nil {
			title = "{{period}}"
		}
	}
	// A heading would repeat it.
	for i, block := range blocks {
		heading := openingHeading.FindStringSubmatch(block.Text)
		if heading != nil && (strings.EqualFold(heading[1], title) || heading[1]+periodSuffix == title) {
			blocks[i].Text = cmp.Or(block.Text[len(heading[0]):], block.Text)
		}
	}
	return title
}

// wasRenamed says that the investigation's title is neither a question of its own nor that of its first step.
func (d *drafter) wasRenamed() bool {
	title := strings.TrimSuffix(d.thread.Investigation.Title, "…")
	return d.thread.Investigation.Client == "" && title != d.thread.Steps[0].Title && !slices.ContainsFunc(d.thread.Entries, func(entry protocol.Entry) bool {
		return entry.Kind == protocol.EntryQuestion && strings.HasPrefix(strings.Join(strings.Fields(entry.Text), " "), title)
	})
}
