// Package schedule runs reports unattended, and delivers them by email or to a webhook.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/metrics"
	"reckon/connector/internal/report"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// shownRuns is how many of its latest runs a schedule is listed with.
const shownRuns = 20

// Another's schedule must look like none at all.
var errNotFound = protocol.Problemf(protocol.ProblemNotFound, "There is no such schedule. It may have been removed.")

// Service is safe for concurrent use. Its methods return a *protocol.Problem
// for whatever the caller can mend; any other error is the store's.
type Service struct {
	Config  *config.Config
	Store   *store.Store
	Auth    *access.Service
	Reports *report.Service
	Browser *headless.Pool
	Metrics *metrics.Metrics
	Log     *slog.Logger
}

// List returns who's schedules, of one report unless that is empty, and where a new one could deliver.
func (s *Service) List(ctx context.Context, who access.Identity, reportID string) (protocol.Schedules, error) {
	list := protocol.Schedules{Domains: []string{}, Webhooks: append([]string{}, s.webhooks()...)}
	if s.Config.Mail != nil {
		list.Domains = s.Config.Mail.Domains
	}
	if err := s.available(); err != nil {
		list.Unavailable = err.Error()
	}
	own, err := s.Store.Schedules(ctx, who.User)
	if err != nil {
		return list, err
	}
	list.Schedules, err = s.presentAll(ctx, slices.DeleteFunc(own, func(one store.Schedule) bool {
		return one.Report != cmp.Or(reportID, one.Report) || !s.shows(who, one)
	}))
	return list, err
}

// All returns everyone's, for the command line.
func (s *Service) All(ctx context.Context) ([]protocol.Schedule, error) {
	all, err := s.Store.AllSchedules(ctx)
	if err != nil {
		return nil, err
	}
	return s.presentAll(ctx, all)
}

// Timetable says when a cron expression would run a report.
func (s *Service) Timetable(ctx context.Context, who access.Identity, reportID, cron string) (protocol.Timetable, error) {
	found, err := s.Reports.Get(ctx, who, reportID)
	if err != nil {
		return protocol.Timetable{}, err
	}
	times, err := parseTimetable(cron, s.zone(found.Recipe.Environment))
	if err != nil {
		return protocol.Timetable{}, err
	}
	return times.from(times.next(time.Now())), nil
}

// Add saves a schedule as who's. By is who asked, which on the command line may be someone else.
func (s *Service) Add(ctx context.Context, by string, who access.Identity, request protocol.NewSchedule) (protocol.Schedule, error) {
	return s.save(ctx, by, who, "", request)
}

// Replace edits one of who's, and starts it again if it has stopped.
func (s *Service) Replace(ctx context.Context, who access.Identity, id string, request protocol.NewSchedule) (protocol.Schedule, error) {
	if _, err := s.own(ctx, who, id); err != nil {
		return protocol.Schedule{}, err
	}
	return s.save(ctx, who.User, who, id, request)
}

func (s *Service) save(ctx context.Context, by string, who access.Identity, id string, request protocol.NewSchedule) (protocol.Schedule, error) {
	schedule, err := s.accept(ctx, who, id, request)
	if err != nil {
		return protocol.Schedule{}, err
	}
	if err := s.Auth.Enrol(ctx, who); err != nil {
		return protocol.Schedule{}, err
	}
	if schedule, err = s.Store.SaveSchedule(ctx, by, schedule); err != nil {
		return protocol.Schedule{}, orNotFound(err)
	}
	// It may now be of a report in another zone.
	if err := s.followZone(ctx, schedule); err != nil {
		return protocol.Schedule{}, err
	}
	return s.present(ctx, schedule)
}

// Remove deletes one of who's. A run under way delivers nothing more.
func (s *Service) Remove(ctx context.Context, who access.Identity, id string) error {
	if _, err := s.own(ctx, who, id); err != nil {
		return err
	}
	return s.RemoveAny(ctx, who.User, id)
}

// RemoveAny deletes anyone's, for the command line.
func (s *Service) RemoveAny(ctx context.Context, by, id string) error {
	return orNotFound(s.Store.RemoveSchedule(ctx, by, id))
}

// Request asks for a run of one of who's, which the next free Runner makes.
func (s *Service) Request(ctx context.Context, who access.Identity, id string) (protocol.ScheduleRun, error) {
	schedule, err := s.own(ctx, who, id)
	if err != nil {
		return protocol.ScheduleRun{}, err
	}
	run, err := s.addByHand(ctx, schedule, time.Now())
	return run.ScheduleRun, err
}

func (s *Service) addByHand(ctx context.Context, schedule store.Schedule, heldUntil time.Time) (store.HeldRun, error) {
	if schedule.Stopped != "" {
		return store.HeldRun{}, protocol.Problemf(protocol.ProblemConflict, "This schedule has stopped. %s", schedule.Stopped)
	}
	run := newRun(schedule, time.Now().UTC())
	run.ByHand, run.Until = true, heldUntil
	return run, orNotFound(s.Store.AddRun(ctx, run, func(others []protocol.ScheduleRun) error {
		recent := slices.DeleteFunc(others, func(other protocol.ScheduleRun) bool { return !other.ByHand || time.Since(other.Due) > time.Hour })
		if len(recent) >= protocol.MaxHourlyTries {
			return protocol.Problemf(protocol.ProblemRateLimited, "This schedule has been run by hand %d times in an hour, which is the most. Try again later.", len(recent))
		}
		return nil
	}))
}

func (s *Service) own(ctx context.Context, who access.Identity, id string) (store.Schedule, error) {
	schedule, err := s.Store.Schedule(ctx, id)
	if err == nil && (schedule.Owner != who.User || !s.shows(who, schedule)) {
		return store.Schedule{}, errNotFound
	}
	return schedule, orNotFound(err)
}

// shows keeps a schedule from those of its owner's browsers that may not use its environment or tenants.
// A stopped one sends nothing, and must be there to explain itself and be removed.
func (s *Service) shows(who access.Identity, schedule store.Schedule) bool {
	return schedule.Stopped != "" || s.barred(who, schedule) == ""
}

// barred names an environment or tenant of the schedule's that who may not use, if there is one.
func (s *Service) barred(who access.Identity, schedule store.Schedule) string {
	keys := keysOf(schedule)
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		environment, configured := s.Config.Environments[name]
		switch key := keys[name]; {
		case !who.MayUse(name):
			return name
		case key == protocol.EveryTenant:
			if patterns := schedule.Choices.Tenants[name].Patterns; configured && !who.MayUseKeys(environment, patterns) {
				return "all of the tenants " + strings.Join(patterns, ", ") + " of " + name
			}
		case configured && key != "" && !who.MayUseKey(environment, key):
			return "the tenant " + key + " of " + name
		}
	}
	return ""
}

// keysOf has a schedule's tenant keys, by environment.
func keysOf(schedule store.Schedule) map[string]string {
	keys := map[string]string{schedule.Environment: schedule.Choices.Key}
	maps.Copy(keys, schedule.Choices.Keys)
	return keys
}

func (s *Service) presentAll(ctx context.Context, schedules []store.Schedule) (_ []protocol.Schedule, err error) {
	shown := make([]protocol.Schedule, len(schedules))
	for i, schedule := range schedules {
		if shown[i], err = s.present(ctx, schedule); err != nil {
			return nil, err
		}
	}
	return shown, nil
}

func (s *Service) present(ctx context.Context, schedule store.Schedule) (protocol.Schedule, error) {
	times, err := parseTimetable(schedule.Cron, s.zone(schedule.Environment))
	if err != nil {
		return protocol.Schedule{}, err
	}
	runs, err := s.Store.ScheduleRuns(ctx, schedule.ID, shownRuns)
	if err != nil {
		return protocol.Schedule{}, err
	}
	schedule.Next = times.nextOf(schedule, runs, time.Now())
	shown := protocol.Schedule{
		NewSchedule: schedule.NewSchedule, ID: schedule.ID, Owner: schedule.Owner, Title: schedule.Title,
		Timetable: times.from(schedule.Next), Stopped: schedule.Stopped, Runs: runs, Condition: conditionOf(schedule.NewSchedule),
	}
	// A report that is gone stops the schedule at its next run.
	if schedule.Stopped != "" {
		shown.Timetable.Next = []time.Time{}
	} else if found, err := s.Reports.Stored(ctx, schedule.Report); err == nil {
		if why := s.checkFit(schedule, found, schedule.Next); why != nil {
			shown.Broken = why.Error()
		}
		shown.Note = sameDays(schedule, found)
	}
	return shown, nil
}

// zone is an environment's, which may have left the config.
func (s *Service) zone(environment string) *time.Location {
	return cmp.Or(s.Config.Environments[environment].Timezone, time.UTC)
}

func (s *Service) webhooks() []string { return slices.Sorted(maps.Keys(s.Config.Webhooks)) }

func invalid(format string, args ...any) error {
	return protocol.Problemf(protocol.ProblemInvalid, format, args...)
}

func orNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return errNotFound
	}
	return err
}
