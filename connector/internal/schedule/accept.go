package schedule

import (
	"context"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/report"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const maxAddressLength = 254

var (
	// A local part with %, ! or quotes could name a further hop, outside the allowed domains.
	addressPattern = regexp.MustCompile(`^[\w'+=-]+(?:\.[\w'+=-]+)*@[a-zA-Z0-9.-]+$`)
)

// accept checks all that can be known before a run, so that mistakes show now and not on Monday.
func (s *Service) accept(ctx context.Context, who access.Identity, id string, request protocol.NewSchedule) (schedule store.Schedule, _ error) {
	found, err := s.Reports.Get(ctx, who, request.Report)
	if err != nil {
		return schedule, err
	}
	if err := s.checkUnattended(found.Recipe); err != nil {
		return schedule, err
	}
	if err := s.available(); err != nil {
		return schedule, err
	}
	times, err := parseTimetable(request.Cron, s.zone(found.Recipe.Environment))
	if err != nil {
		return schedule, err
	}
	schedule = store.Schedule{
		NewSchedule: request, ID: id, Owner: who.User, Environment: found.Recipe.Environment, Next: times.next(time.Now()),
		Title: report.Unfilled(found.Recipe.Title), Zone: times.zone.String(),
	}
	schedule.Cron, schedule.When = times.text, strings.TrimSpace(request.When)
	if schedule.To, schedule.Webhooks, err = s.acceptRecipients(request); err != nil {
		return schedule, err
	}
	if err := checkAlert(schedule.NewSchedule, found.Recipe); err != nil {
		return schedule, err
	}
	if schedule.Choices, err = s.Reports.Pin(ctx, who, found, request.Choices); err != nil {
		return schedule, err
	}
	return schedule, s.checkRoom(ctx, schedule, times)
}

// available says why this connector can take no schedule at all.
func (s *Service) available() error {
	if s.Config.Mail == nil && len(s.Config.Webhooks) == 0 {
		return invalid("This connector has nowhere to deliver a report. Whoever runs it can add `[mail]` or `[webhooks.NAME]` to its configuration.")
	}
	return s.Browser.Available()
}

// checkUnattended refuses a recipe that needs a person, or whose results may not leave.
func (s *Service) checkUnattended(recipe protocol.Recipe) error {
	for _, block := range recipe.Blocks {
		if step := block.Step; step != nil && step.Tool == protocol.ToolReadFile {
			return invalid("Step %s of this report reads a file, and nobody would be there to attach it. Schedule a report that reads only databases.", step.ID)
		}
	}
	for _, name := range recipe.Sources().Names() {
		if environment, configured := s.Config.Environments[name]; configured && !environment.Export {
			return protocol.Problemf(protocol.ProblemForbidden, "Exports are turned off for %s, and a delivery is one. Whoever runs the connector can allow them.", name)
		}
	}
	return nil
}

func (s *Service) acceptRecipients(request protocol.NewSchedule) (to, webhooks []string, _ error) {
	add := func(list []string, name string) []string {
		if slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, name) }) {
			return list
		}
		return append(list, name)
	}
	tooMany := protocol.Problemf(protocol.ProblemTooLarge, "A schedule can have at most %d recipients. Send it to a mailing list.", protocol.MaxRecipients)
	for _, typed := range request.To {
		addresses, err := parseAddresses(typed)
		if err != nil {
			return nil, nil, err
		}
		for _, address := range addresses {
			if to = add(to, address); len(to) > protocol.MaxRecipients {
				return nil, nil, tooMany
			}
		}
	}
	webhooks = slices.Compact(slices.Sorted(slices.Values(request.Webhooks)))
	switch count := len(to) + len(webhooks); {
	case count == 0:
		return nil, nil, invalid("A schedule needs somewhere to go. Give it an email address or a webhook.")
	case count > protocol.MaxRecipients:
		return nil, nil, tooMany
	}
	for _, delivery := range deliveriesTo(to, webhooks) {
		if err := s.checkRecipient(delivery); err != nil {
			return nil, nil, err
		}
	}
	return to, webhooks, nil
}

// parseAddresses takes what a mail program copies: bare addresses or "Name <address>", with commas, semicolons or spaces between.
func parseAddresses(typed string) (addresses []string, _ error) {
	parts := strings.FieldsFunc(typed, func(char rune) bool { return strings.ContainsRune(",; \t\r\n\u00a0", char) })
	if named, err := mail.ParseAddressList(strings.Trim(strings.NewReplacer(";", ",", "\n", ",", "\r", "").Replace(typed), ", ")); err == nil {
		parts = nil
		for _, one := range named {
			parts = append(parts, one.Address)
		}
	}
	for _, part := range parts {
		if len(part) > maxAddressLength || !addressPattern.MatchString(part) {
			return nil, invalid("%.80q is not a plain email address. Write it as name@example.com.", part)
		}
		name, domain, _ := strings.Cut(part, "@")
		addresses = append(addresses, name+"@"+strings.ToLower(domain))
	}
	return addresses, nil
}

// checkRecipient is asked again before each attempt, since the configuration may have changed.
func (s *Service) checkRecipient(delivery protocol.RunDelivery) error {
	_, domain, _ := strings.Cut(delivery.To, "@")
	switch byMail := delivery.Channel == protocol.ChannelEmail; {
	case !byMail && len(s.Config.Webhooks) == 0:
		return invalid("This connector has no webhooks. Whoever runs it can add `[webhooks.NAME]` to its configuration.")
	case !byMail && s.Config.Webhooks[delivery.To].URL == "":
		return invalid("There is no webhook named %.80q. Choose one of: %s.", delivery.To, strings.Join(s.webhooks(), ", "))
	case byMail && s.Config.Mail == nil:
		return invalid("This connector sends no email. Whoever runs it can add `[mail]` to its configuration.")
	case byMail && !slices.Contains(s.Config.Mail.Domains, domain):
		return protocol.Problemf(protocol.ProblemForbidden, "Reports may not go to %s. Use an address at %s.", delivery.To, strings.Join(s.Config.Mail.Domains, " or "))
	}
	return nil
}

func (s *Service) checkRoom(ctx context.Context, schedule store.Schedule, times timetable) error {
	others, err := s.Store.Schedules(ctx, schedule.Owner)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(other store.Schedule) bool { return other.ID == schedule.ID })
	if len(others) >= protocol.MaxSchedules {
		return protocol.Problemf(protocol.ProblemTooLarge, "%s has %d schedules, which is the most. Remove one first.", schedule.Owner, len(others))
	}
	daily := times.daily()
	for _, other := range others {
		if theirs, err := parseTimetable(other.Cron, time.UTC); err == nil && other.Stopped == "" {
			daily += theirs.daily()
		}
	}
	if daily > protocol.MaxDailyRuns {
		return protocol.Problemf(protocol.ProblemTooLarge, "With this one, the schedules of %s could run %d times in a day, and %d is the most. Run one of them less often.",
			schedule.Owner, daily, protocol.MaxDailyRuns)
	}
	return nil
}
