package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"reckon/protocol"
)

// Keys, shapes and log lines are data too, so each has an allowance beside the value's.
const (
	maxShapeBytes       = 200
	maxDescriptionBytes = 2000
	maxLogBytes         = 2000
)

func init() {
	gates(protocol.RunJS, func(g Gate, args protocol.RunJSArgs, result protocol.StepResult) Release {
		if result.Snippet == nil {
			return g.Stopped(nil)
		}
		release := g.Snippet(args.Code, *result.Snippet)
		release.OtherCurrency = result.Snippet.OtherCurrency
		return release
	})
}

// Snippet releases what a snippet returned, logged or threw.
func (g Gate) Snippet(code string, result protocol.SnippetResult) Release {
	if g.sealed() {
		return g.sealedSnippet(code, result, "")
	}
	if g.Private.readBy(code) {
		return g.sealedSnippet(code, result, "This snippet or an earlier one names a private column")
	}
	if g.Private.showsKey(result) {
		return g.sealedSnippet(code, result, "What this snippet gives holds a tenant's key")
	}
	result = g.Private.withoutPrivate(result)
	receipt := g.receipt()
	release := Release{Outcome: protocol.OutcomeOK}
	if result.Error == nil && result.Value != nil {
		release = releaseValue(result, receipt)
	}
	if logs := releaseLogs(result); len(logs) > 0 {
		receipt.set("logs", logs)
	}
	if thrown := result.Error; thrown != nil {
		reason := shorten(thrown.Name+": "+thrown.Message, maxErrorBytes) + atLine(code, thrown.Line)
		release = g.failure(protocol.OutcomeFailed, reason, receipt)
		release.Ending = thrownEnding(code, *thrown)
	}
	release.Receipt, release.FromData = receiptOf(receipt), true
	return release
}

func releaseValue(result protocol.SnippetResult, receipt *object) Release {
	release := Release{Outcome: protocol.OutcomeOK}
	if whole := releasable(*result.Value); whole != nil && len(whole) <= protocol.MaxPartBytes {
		receipt.set("value", whole)
		release.Value = whole
		return release
	}
	release.Withheld = true
	// An object with more keys than were sent is a collection, not a few figures.
	if len(result.Keys) == 0 || result.MoreKeys > 0 {
		receipt.set("withheld", describe(*result.Value))
		return release
	}

	fits := keysThatFit(result)
	value, withheld, undescribed := new(object), new(object), 0
	var released []string
	for _, part := range result.Keys {
		switch description := describe(part); {
		case fits[part.Key]:
			value.set(part.Key, part.JSON)
			released = append(released, part.Key)
		case len(withheld.members)+len(part.Key)+len(description) <= maxDescriptionBytes:
			withheld.set(part.Key, description)
			release.WithheldKeys = append(release.WithheldKeys, part.Key)
		default:
			undescribed++
		}
	}
	if len(released) == 1 {
		value = escapeTag(released[0], value)
	}
	release.Value = encode(value)
	receipt.set("value", value).set("withheld", withheld)
	if undescribed > 0 {
		receipt.set("notes", []string{fmt.Sprintf("%d more keys are withheld.", undescribed)})
		release.WithheldKeys = nil
	}
	return release
}

// keysThatFit takes the smallest first, so that figures survive beside a large table.
func keysThatFit(result protocol.SnippetResult) map[string]bool {
	// Rows may be spread over the keys, with none holding enough to be flagged.
	spread := result.Value.OwnRows && !slices.ContainsFunc(result.Keys, func(p protocol.Part) bool { return p.OwnRows })
	size := func(part protocol.Part) int { return len(encode(part.Key)) + len(":,") + len(releasable(part)) }

	fits, room := map[string]bool{}, protocol.MaxPartBytes-len("{}")
	bySize := slices.SortedStableFunc(slices.Values(result.Keys), func(a, b protocol.Part) int { return cmp.Compare(size(a), size(b)) })
	seen := map[string]int{}
	for _, part := range bySize {
		seen[part.Key]++
	}
	for _, part := range bySize {
		if releasable(part) != nil && size(part) <= room && seen[part.Key] == 1 && (!spread || !isCollection(part.Type)) {
			fits[part.Key] = true
			room -= size(part)
		}
	}
	return fits
}

func isCollection(t protocol.ValueType) bool {
	return t == protocol.ValueArray || t == protocol.ValueObject || t == protocol.ValueMap || t == protocol.ValueSet
}

// releasable is a part's compact JSON, or nil if it was not sent, or holds a dataset's rows or a private column.
func releasable(part protocol.Part) json.RawMessage {
	if part.JSON == nil || part.OwnRows || part.Private {
		return nil
	}
	return encode(part.JSON)
}

func describe(part protocol.Part) string {
	why := fmt.Sprintf("over the %d bytes that you may read", protocol.MaxPartBytes)
	if part.OwnRows {
		why = "a dataset's own rows"
	} else if part.Private {
		why = "private"
	}
	return fmt.Sprintf("%s (%s; the user sees it if you cite it)", shorten(part.Shape, maxShapeBytes), why)
}

// releaseLogs gives whole lines, in order, until the allowance is spent.
func releaseLogs(result protocol.SnippetResult) []any {
	var lines []any
	room := maxLogBytes
	for _, part := range result.Logs {
		line := releasable(part)
		if part.Private {
			line = encode("[withheld: private]")
		} else if line == nil || len(line) > maxLogBytes {
			line = encode("[withheld: too long, or a dataset's own rows]")
		}
		if room -= len(line); room < 0 {
			break
		}
		lines = append(lines, line)
	}
	if left := len(result.Logs) - len(lines) + result.MoreLogs; left > 0 {
		lines = append(lines, fmt.Sprintf("[%d more lines withheld]", left))
	}
	return lines
}
