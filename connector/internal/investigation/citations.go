package investigation

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/period"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const maxListedReferences = 10

var jsonEscape = regexp.MustCompile(`\\u[0-9a-f]{4}`)

// AnswerOf makes an entry of a reply, and says how the agent must mend it, if it must. Turn is how many steps earlier turns had.
func AnswerOf(text string, steps []store.Step, turn int) (answer store.Entry, correction string) {
	answer, faults := readAnswer(text, steps, turn)
	return answer, correctionOf(faults, nil)
}

// correctionOf is empty if there is nothing to mend.
func correctionOf(faults, ownNumbers []string) (text string) {
	if len(faults) > 0 {
		text = "These references do not resolve:\n- " + strings.Join(faults, "\n- ") + "\n"
	}
	if len(ownNumbers) > 0 {
		text += "You typed these numbers, and cited no step for them: " + strings.Join(ownNumbers[:min(len(ownNumbers), maxListedReferences)], "; ") +
			". Cite each from a step that has no checks, as in {{s1.rows[0].total}}, or leave it out. One that you keep is marked as your own.\n"
	}
	if text == "" {
		return ""
	}
	return text + "The user will not see that answer. Write it again in full, after more steps if you need them."
}

// ownNumbers are those of an answer that are in no message of the user's, no sound step, and nothing that the agent was told.
// It reads only what the agent may read, so a correction says nothing of withheld data.
func ownNumbers(text string, setting protocol.Setting, entries []store.Entry, steps []store.Step) []string {
	known := reference.Known{Words: []string{setting.Notes}, Code: []string{setting.Today, setting.Definitions}}
	for _, source := range setting.Environments {
		known.Words = append(known.Words, source.Notes)
	}
	for _, entry := range entries {
		if entry.Kind == protocol.EntryQuestion || entry.Kind == protocol.EntryTyped {
			known.Words = append(known.Words, entry.Text)
		}
	}
	doubtInSandbox := false
	for _, step := range steps {
		if step.Tool == protocol.ToolAnswer {
			continue
		}
		if step.Tool.ReadsCode() {
			// Only what the lines say: their own numbers would vouch for nearly any small figure.
			for _, excerpt := range step.Excerpts {
				known.Code = append(known.Code, excerpt.Lines...)
			}
			continue
		}
		// A look-up's receipt has the codes that a column's comment explains.
		receipt, isChecked := step.Receipt.String(), len(step.Checks) > 0
		doubtInSandbox = doubtInSandbox && !step.Fresh || isChecked && replay.Binds(step.Step)
		if isChecked || doubtInSandbox && step.Tool.Declaration().Runs == protocol.InBrowser {
			// Retyped, a doubtful figure would lose its mark.
			receipt = ""
		}
		// Escapes are left off, since \u003e has digits.
		args, _ := json.Marshal([]any{step.Args, step.PeriodWords})
		known.Code = append(known.Code, step.Statement, jsonEscape.ReplaceAllString(string(args)+receipt, " "))
	}
	return reference.OwnNumbers(text, setting.Locale, known)
}

func readAnswer(text string, steps []store.Step, turn int) (answer store.Entry, faults []string) {
	byID := citable(steps)
	answer = store.Entry{Entry: protocol.Entry{Kind: protocol.EntryReply, Text: text}, Shown: shownText(text, byID)}
	all := reference.Find(text)
	for _, cited := range all {
		step := byID[cited.Step]
		if err := cmp.Or(checkReference(cited, step), checkTenantIsNamed(cited, step, all)); err != nil && len(faults) < maxListedReferences {
			faults = append(faults, fmt.Sprintf("%s: %v", cited.Text, err))
		}
	}
	var err error
	if answer.PeriodStep, err = periodStepOf(text, steps, turn); err == nil {
		err = checkPreviousPeriod(text, byID[answer.PeriodStep].Args)
	}
	if err != nil && period.Placeholder.MatchString(text) {
		faults = append(faults, fmt.Sprintf("%s: %v", period.Placeholder.FindString(text), err))
	}
	return answer, faults
}

// shownText has a gap for each figure that is not stored.
func shownText(text string, byID map[string]store.Step) string {
	var shown strings.Builder
	end := 0
	for _, cited := range reference.Find(text) {
		step := byID[cited.Step]
		source := reference.StepValue{Value: step.Value, Conventions: step.Conventions, Header: step.Header, Excerpts: step.Excerpts}
		figure, unfilled := reference.Fill(cited.Text, nil, func(reference.Reference) reference.StepValue { return source })
		if len(unfilled) > 0 {
			figure = " "
		}
		shown.WriteString(text[end:cited.Start] + figure)
		end = cited.End
	}
	return shown.String() + text[end:]
}

// citable has the step that each ID stands for, which after an edit is the edit's.
func citable(steps []store.Step) map[string]store.Step {
	byID := make(map[string]store.Step, len(steps))
	for _, step := range steps {
		byID[step.ID] = step
		if step.AfterEdit && step.Outcome == protocol.OutcomeOK {
			byID[step.Recomputes] = step
		}
	}
	return byID
}

// checkReference reads only released values. A path into a withheld one is let
// through, because saying whether it exists would tell the agent about the data.
func checkReference(cited reference.Reference, step store.Step) error {
	switch {
	case cited.Err != nil:
		return cited.Err
	case step.ID == "":
		return errors.New("there is no such step")
	case step.Outcome != protocol.OutcomeOK:
		return errors.New("that step did not succeed")
	case step.Tool.ReadsCode():
		_, err := cited.Place(step.Excerpts)
		return err
	case replay.Draws(step.Tool):
		if len(cited.Path) > 0 || cited.Format != "" {
			return fmt.Errorf("a table or chart has no values to cite; place it with {{%s}} on a line of its own", cited.Step)
		}
		return nil
	case step.Tool.Declaration().Yields != protocol.YieldsValue:
		return errors.New("a look-up has no value to cite")
	case step.Measured != nil && checkCell(cited.Path, step) != nil:
		return checkCell(cited.Path, step)
	case step.Withheld && (len(step.WithheldKeys) == 0 || len(cited.Path) == 0 || slices.Contains(step.WithheldKeys, fmt.Sprint(cited.Path[0]))):
		return nil
	case step.Value == nil:
		return fmt.Errorf("its keys are %s", strings.Join(step.WithheldKeys, ", "))
	}
	_, err := cited.Resolve(step.Value)
	return err
}

// checkTenantIsNamed keeps one tenant's figure from being read as that of them all.
func checkTenantIsNamed(cited reference.Reference, step store.Step, all []reference.Reference) error {
	if step.Tenants == nil || step.Tenants.Count == 1 || len(cited.Path) < 3 || cited.Path[0] == "totals" {
		return nil
	}
	tenant := []any{cited.Path[0], cited.Path[1], protocol.TenantColumn}
	if slices.ContainsFunc(all, func(other reference.Reference) bool {
		return other.Step == cited.Step && slices.Equal(other.Path, tenant)
	}) {
		return nil
	}
	return fmt.Errorf("that is one tenant's figure; name it with {{%s.%v[%v].tenant}}, or compute a figure for all of them",
		cited.Step, tenant[0], tenant[1])
}

// checkCell goes by a measure's columns and its count of rows, which the agent is told at any level of privacy.
func checkCell(path []any, step store.Step) error {
	if len(path) < 3 {
		return nil
	}
	if row, isIndex := path[1].(int); isIndex && path[0] == "rows" && int64(row) >= *step.Rows {
		return fmt.Errorf("it has %d rows", *step.Rows)
	}
	if !slices.Contains(step.Header.Columns, fmt.Sprint(path[2])) {
		return fmt.Errorf("its columns are %s", strings.Join(step.Header.Columns, ", "))
	}
	return nil
}
