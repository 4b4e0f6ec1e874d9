package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database/tenants"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// runTime bounds a run up to its first delivery, with its wait for the browser.
const runTime = 30 * time.Minute

// stop is a failure that would come at every due time until a person acts, and so ends the schedule.
type stop string

func (s stop) Error() string { return string(s) }

// authorize finds the owner's access as it is now, and the report as they may read it.
func (s *Service) authorize(ctx context.Context, schedule store.Schedule) (who access.Identity, found protocol.Report, err error) {
	if who, err = s.Auth.Standing(ctx, schedule.Owner); err != nil {
		if problem, ok := errors.AsType[*protocol.Problem](err); ok {
			err = stop(problem.Message)
		}
		return who, found, err
	}
	if barred := s.barred(who, schedule); barred != "" {
		return who, found, stop(fmt.Sprintf("%s may no longer use %s.", schedule.Owner, barred))
	}
	if found, err = s.Reports.Get(ctx, who, schedule.Report); err != nil {
		if _, ok := errors.AsType[*protocol.Problem](err); ok {
			err = stop(fmt.Sprintf("The report has been deleted, or is no longer shared with %s.", schedule.Owner))
		}
		return who, found, err
	}
	if moved := found.Recipe.Environment; moved != schedule.Environment {
		return who, found, stop(fmt.Sprintf("The report now reads %s, and was scheduled for %s.", moved, schedule.Environment))
	}
	return who, found, s.checkUnattended(found.Recipe)
}

// A weigher is told whether an alert's condition holds, and says whether it is to be sent.
type weigher func(ctx context.Context, holds bool) (wanted bool, _ error)

// compute runs the report, and returns what to deliver: nil for an alert that is not to be sent.
func (s *Service) compute(ctx context.Context, schedule store.Schedule, run protocol.ScheduleRun, weigh weigher) (*letter, error) {
	who, found, err := s.authorize(ctx, schedule)
	if err != nil {
		return nil, err
	}
	if err := s.checkFit(schedule, found, run.Due); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, runTime, invalid("The report took more than %.0f minutes, and was stopped. Make it read less.", runTime.Minutes()))
	defer cancel()
	var prepared protocol.ReportRun
	result, err := s.Browser.RunReport(limited, who, func(ctx context.Context) (_ protocol.ReportRun, err error) {
		prepared, err = s.Reports.RunAsOf(ctx, who, found, schedule.Choices, run.Due)
		return prepared, err
	}, nil)
	var made *letter
	if err == nil {
		made, err = s.conclude(limited, schedule, run, result, s.linkTo(found, prepared), weigh)
		result.Close()
		// Nobody will open it, and a frequent schedule would leave thousands. If this fails, retention removes it.
		_ = s.Reports.Investigations.Delete(ctx, who, result.Investigation.ID)
	}
	if err != nil {
		// Access that ended during the run is the cause of whatever then went wrong.
		if _, _, refused := s.authorize(ctx, schedule); refused != nil {
			return nil, refused
		}
	}
	return made, err
}

func (s *Service) conclude(
	ctx context.Context, schedule store.Schedule, run protocol.ScheduleRun, result *headless.Result, link string, weigh weigher,
) (_ *letter, err error) {
	if len(result.Faults) > 0 {
		return nil, s.failureOf(ctx, result.Investigation.ID, result.Faults[0])
	}
	made := &letter{subject: result.Title, investigation: result.Investigation.ID, link: link}
	made.above, made.below = s.lateness(schedule, run), s.origin(schedule, run)
	if schedule.When != "" {
		alert, err := s.judge(ctx, schedule.NewSchedule, result)
		if err != nil {
			return nil, err
		}
		if wanted, err := weigh(ctx, len(alert) > 0); err != nil || !wanted {
			return nil, err
		}
		if schedule.Words != nil {
			made.subject = conditionOf(schedule.NewSchedule) + " · " + made.subject
		}
		made.subject, made.above = "Alert: "+made.subject, append(made.above, alert...)
	}
	if run.Late != nil {
		made.subject += " (late)"
	}
	if len(schedule.Webhooks) > 0 {
		if made.messages, err = result.Messages(ctx, messageLengths...); err != nil {
			return nil, err
		}
	}
	if len(schedule.To) > 0 {
		if made.mail, err = result.Mail(ctx, made.roomInMail()); err != nil {
			return nil, err
		}
		workbook, err := result.Workbook(ctx)
		if err != nil {
			return nil, err
		}
		made.workbook = &workbook
	}
	if err := made.checkSize(); err != nil || !schedule.Keep {
		return made, err
	}
	// Want of room to keep a report is no reason to withhold it.
	made.kept, err = result.Keep(ctx)
	if problem, ok := errors.AsType[*protocol.Problem](err); ok && problem.Code == protocol.ProblemTooLarge {
		made.notKept, err = "This run was not kept. "+problem.Message, nil
		made.below = append(made.below, made.notKept)
	}
	return made, err
}

// failureOf has only what the gate released of a step's error, which for a run is what sealed allows.
// The error itself may quote a cell, and a reason is stored, and is sent even where exports are off.
func (s *Service) failureOf(ctx context.Context, investigation string, fault headless.Fault) error {
	const more = "Open the report to see more."
	if fault.Reference != "" {
		return invalid("%s has no figure: %s. %s", fault.Reference, strings.TrimRight(fault.Reason, ". "), more)
	}
	_, steps, err := s.Store.Transcript(ctx, investigation)
	at := slices.IndexFunc(steps, func(step store.Step) bool { return step.ID == fault.Step })
	if at < 0 {
		return cmp.Or(err, invalid("The run failed. %s", more))
	}
	failed := steps[at]
	why := strings.TrimRight(cmp.Or(failed.Cause, failed.Error, failed.Differs), ". ")
	if failed.Tenants != nil && failed.Tenants.Failed != nil {
		why = "It gave no result on " + tenants.Series(failed.Tenants.Failed)
	}
	if failed.Passing {
		return outage{invalid("Step %s (%s) failed. %s.", failed.ID, failed.Title, why)}
	}
	return invalid("Step %s (%s) failed. %s. %s", failed.ID, failed.Title, why, more)
}
