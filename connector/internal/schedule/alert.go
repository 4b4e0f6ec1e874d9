package schedule

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// checkAlert refuses a condition that could not be checked on a recipe, or words that do not fit it.
func checkAlert(schedule protocol.NewSchedule, recipe protocol.Recipe) error {
	if schedule.When == "" {
		if schedule.Once || schedule.Words != nil {
			return invalid("Only an alert can start to hold, or have words. Give the schedule a condition.")
		}
		return nil
	}
	condition, err := reference.ParseCondition(schedule.When)
	if err != nil {
		return invalid("The condition cannot be read: %v.", err)
	}
	if words := schedule.Words; words != nil {
		if _, relation := condition.Limit(); relation == "" {
			return invalid("Only a figure that is compared with a number can have words, as in s2.late > 0. Leave them out.")
		} else if err := words.Format.Check(); err != nil {
			return invalid("The figure's format cannot be used: %v.", err)
		} else if err := cmp.Or(protocol.CheckName("A figure's label", words.Label), protocol.CheckName("A limit", words.Limit)); err != nil {
			return err
		}
	}
	for _, id := range condition.Steps() {
		switch {
		case slices.ContainsFunc(recipe.Blocks, func(block protocol.Block) bool { return hasValue(block.Step) && block.Step.ID == id }):
		case schedule.Words != nil:
			return invalid("The report no longer computes “%s”. Edit the schedule, and pick another figure.", schedule.Words.Label)
		default:
			return invalid("The condition reads %.20s, which is not a query or snippet of this report. Use the number of one that is.", id)
		}
	}
	return nil
}

func hasValue(step *protocol.RecipeStep) bool {
	return step != nil && (step.Tool.Declaration().Yields == protocol.YieldsValue ||
		step.Tool == protocol.ToolRenderCards || step.Tool == protocol.ToolRenderTable)
}

// conditionOf is a schedule's as people read it: "Revenue is below 100,000", or else as it was typed.
func conditionOf(schedule protocol.NewSchedule) string {
	condition, err := reference.ParseCondition(schedule.When)
	if err != nil || schedule.Words == nil {
		return schedule.When
	}
	_, relation := condition.Limit()
	return fmt.Sprintf("%s is %s %s", schedule.Words.Label, relation, schedule.Words.Limit)
}

// maxFoundLength bounds the values that an alert quotes, since a text can be of any length.
const maxFoundLength = 500

// judge returns what an alert opens with, which is nothing if its condition does not hold.
func (s *Service) judge(ctx context.Context, schedule protocol.NewSchedule, result *headless.Result) (paragraphs []string, _ error) {
	if err := s.checkRowsAreVisible(ctx, result.Investigation.ID); err != nil {
		return nil, err
	}
	condition, err := reference.ParseCondition(schedule.When)
	holds, found := false, ""
	if err == nil {
		holds, found, err = condition.Holds(func(cited reference.Reference) (json.RawMessage, error) { return result.Read(ctx, cited) })
	}
	if err == nil && schedule.Words != nil {
		err = checkOneRow(ctx, condition, result)
	}
	words := cmp.Or(schedule.Words, &protocol.AlertWords{})
	switch empty, isEmpty := errors.AsType[reference.EmptyError](err); {
	case isEmpty:
		return nil, invalid("%s has no value in this run, as happens when there are no rows. So it is not known whether %s.",
			cmp.Or(words.Label, string(empty)), conditionOf(schedule))
	case err != nil:
		return nil, invalid("The condition %s could not be checked: %v.", conditionOf(schedule), err)
	case !holds:
		return nil, nil
	case schedule.Words == nil:
		paragraphs = []string{fmt.Sprintf("The condition %s holds: %s.", schedule.When, clipped(found, maxFoundLength))}
	default:
		figure, _ := condition.Limit()
		shown, err := result.Show(ctx, figure, words.Format)
		if err != nil {
			return nil, err
		}
		paragraphs = []string{fmt.Sprintf("%s. It is %s.", conditionOf(schedule), shown)}
	}
	for _, step := range result.Steps {
		if slices.Contains(condition.Steps(), step.ID) && len(step.Doubts) > 0 {
			paragraphs = append(paragraphs, reference.DoubtLine(step.Doubts))
		}
	}
	return paragraphs, nil
}

// checkOneRow refuses a figure that was picked from the only row and is now from the first, which nobody chose.
func checkOneRow(ctx context.Context, condition reference.Condition, result *headless.Result) error {
	rows, _ := condition.Limit()
	at := slices.Index(rows.Path, any(0))
	if at < 0 {
		return nil
	}
	rows.Path = append(slices.Clone(rows.Path[:at]), "length")
	count, err := result.Read(ctx, rows)
	if err == nil && string(count) != "1" {
		return errors.New("it was one figure, and this run has several, as when there is a second currency; narrow the report to one")
	}
	return err
}

// checkRowsAreVisible fails an alert that read a table of which it can see nothing, since its silence would pass for good news.
func (s *Service) checkRowsAreVisible(ctx context.Context, investigation string) error {
	_, steps, err := s.Store.Transcript(ctx, investigation)
	for _, step := range steps {
		if slices.ContainsFunc(step.Notes, func(note string) bool { return strings.HasPrefix(note, database.EveryRowHidden) }) {
			return invalid("This alert cannot be trusted: row-level security hides every row of a table that step %s (%s) reads. "+
				"Ask whoever runs the connector to run reckon health, which gives the fix.", step.ID, step.Title)
		}
	}
	return err
}

// weigh takes in whether the condition holds, and says whether anyone is to have the alert.
func (e *errand) weigh(ctx context.Context, holds bool) (wanted bool, _ error) {
	if e.holds = holds; !e.schedule.Once {
		return holds, nil
	}
	err := e.current().Store.ChangeAlert(ctx, e.schedule.ID, func(alert *store.Alert) {
		if !holds && e.run.Due.After(alert.Quiet) {
			alert.Quiet = e.run.Due
		}
		e.schedule.Alert = *alert
	})
	e.spare(e.schedule.Alert)
	return holds && e.has(protocol.DeliveryPending), err
}

// tellsOnce says that the letter is an alert which nobody is to have twice.
func (e *errand) tellsOnce() bool { return e.schedule.Once && e.holds && e.run.Reason == "" }

// spare leaves out those who have had the alert since it started to hold. That start is as this run found it,
// since the condition may end and start again while a receiver is down.
func (e *errand) spare(latest store.Alert) {
	for i := range e.run.Deliveries {
		delivery := &e.run.Deliveries[i]
		if e.tellsOnce() && delivery.State == protocol.DeliveryPending && latest.Told[recipientOf(*delivery)].After(e.schedule.Alert.Quiet) {
			delivery.State, delivery.Error, delivery.Retry = protocol.DeliveryTold, "", nil
		}
	}
}

// noteTold comes only once an alert has arrived. So a crash can repeat an alert, and cannot lose one.
func (e *errand) noteTold(ctx context.Context, delivery protocol.RunDelivery) error {
	if !e.tellsOnce() || delivery.State != protocol.DeliverySent {
		return nil
	}
	return e.current().Store.ChangeAlert(ctx, e.schedule.ID, func(alert *store.Alert) {
		if to := recipientOf(delivery); e.run.Due.After(alert.Told[to]) {
			alert.Told[to] = e.run.Due
		}
	})
}

func recipientOf(delivery protocol.RunDelivery) string {
	return string(delivery.Channel) + ":" + strings.ToLower(delivery.To)
}
