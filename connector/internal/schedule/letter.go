package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/headless"
	"reckon/connector/internal/report"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// maxMailBytes is before encoding, which brings it close to the 25 MB that mail services commonly take.
const maxMailBytes = 15_000_000

// maxLinkBytes is what mail programs and chat services commonly open.
const maxLinkBytes = 2000

// letter is what a run has to say, on any channel. It is only ever in memory.
type letter struct {
	subject string
	// above and below are plain paragraphs around the report.
	above, below []string

	// The rest is empty when the run has failed.
	made          time.Time
	investigation string
	link          string
	// messages are the report as plain text, at each of messageLengths.
	messages []string
	mail     headless.Mail
	workbook *headless.File
	// kept and notKept are as in the run.
	kept, notKept string
}

func (l letter) size() int {
	size := l.mailSize()
	for _, message := range l.messages {
		size += len(message)
	}
	return size
}

func (l letter) mailSize() int {
	size := len(l.mail.HTML) + len(l.mail.Text)
	for _, chart := range l.mail.Charts {
		size += len(chart.Content)
	}
	if l.workbook != nil {
		size += len(l.workbook.Content)
	}
	return size
}

func (l letter) checkSize() error {
	if size := l.mailSize(); size > maxMailBytes {
		return invalid("With its workbook, the email would be %s, and %s is the most. Make the report show fewer rows.",
			humanize.Bytes(uint64(size)), humanize.Bytes(maxMailBytes))
	}
	return nil
}

// sentAt says how old the figures are, if the letter has had to wait.
func (l letter) sentAt(now time.Time) letter {
	if !l.made.IsZero() && now.Sub(l.made) > lateAfter {
		age := humanize.RelTime(l.made, now, "before it was sent", "")
		l.above = append(slices.Clone(l.above), "This message could not be delivered at once. Its figures are from "+age+".")
	}
	return l
}

// linkTo is the readers' page of a run, if there is an address for it and recipients can open it.
func (s *Service) linkTo(found protocol.Report, run protocol.ReportRun) string {
	link := s.Config.PublicURL + report.AddressOf(found, run)
	if s.Config.PublicURL == "" || !found.Summary.Shared || len(link) > maxLinkBytes {
		return ""
	}
	return link
}

// linkLine follows the letter's plain text.
func (l letter) linkLine() string {
	if l.link == "" {
		return ""
	}
	return "\n\nOpen this report: " + l.link
}

// around is the letter as plain text, given the report's.
func (l letter) around(body string) string {
	paragraphs := slices.Concat(l.above, []string{strings.TrimRight(body, "\n")}, l.below)
	return strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n")
}

// failureLetter holds nothing from the database.
func (s *Service) failureLetter(schedule store.Schedule, run protocol.ScheduleRun) letter {
	due := spell(run.Due, s.zone(schedule.Environment))
	if schedule.Stopped != "" {
		return letter{subject: "Stopped: " + schedule.Title, above: []string{
			fmt.Sprintf("The schedule of “%s” has stopped, as of its run on %s. This is its last message.", schedule.Title, due),
			schedule.Stopped,
			"Anyone who may run the report can schedule it again.",
		}}
	}
	failed := letter{subject: "Failed: " + schedule.Title, below: s.origin(schedule, run)}
	failed.above = []string{fmt.Sprintf("“%s” failed in its run of %s.", schedule.Title, due), run.Reason}
	if schedule.When != "" {
		failed.above = append(failed.above, "This does not mean that there is nothing to report.")
	}
	failed.above = append(failed.above, s.lateness(schedule, run)...)
	return failed
}

func (s *Service) lateness(schedule store.Schedule, run protocol.ScheduleRun) (paragraphs []string) {
	if zone := s.zone(schedule.Environment); run.Late != nil {
		paragraphs = append(paragraphs, fmt.Sprintf("This run is late. It was due on %s, and began %s, with the data as it was by then.",
			spell(run.Due, zone), humanize.RelTime(run.Due, *run.Late, "later", "")))
	}
	if run.Missed > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("It also stands for %s that the connector missed.", english.Plural(run.Missed, "earlier run", "")))
	}
	return paragraphs
}

// origin tells a recipient why they have the letter, and whom to ask.
func (s *Service) origin(schedule store.Schedule, run protocol.ScheduleRun) []string {
	times, _ := parseTimetable(schedule.Cron, s.zone(schedule.Environment))
	text := fmt.Sprintf("Scheduled in Reckon by %s. %s (%s)", schedule.Owner, times.words(), times.zone)
	if schedule.When != "" {
		text += ", if " + conditionOf(schedule.NewSchedule)
	}
	if schedule.Once {
		text += ". It is not sent again until that has ended and started anew"
	}
	if run.ByHand {
		text += ". This run was asked for by hand"
	}
	return []string{text + "."}
}
