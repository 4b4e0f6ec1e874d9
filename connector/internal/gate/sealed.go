package gate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/protocol"
)

// A snippet can write data into any text that it controls, so under sealed
// only words from these lists, and from the snippet itself, are released.
var (
	errorNames = []string{"TypeError", "ReferenceError", "RangeError", "SyntaxError"}
	valueTypes = []protocol.ValueType{
		protocol.ValueNull, protocol.ValueUndefined, protocol.ValueBoolean, protocol.ValueNumber,
		protocol.ValueBigInt, protocol.ValueDecimal, protocol.ValueString, protocol.ValueDate,
		protocol.ValueArray, protocol.ValueObject, protocol.ValueMap, protocol.ValueSet,
	}
	identifier = regexp.MustCompile(`[\p{L}_$][\p{L}\p{N}_$]*`)
)

const whySealed = "Privacy is sealed"

// sealedSnippet takes a reason where that is not the level of privacy.
func (g Gate) sealedSnippet(code string, result protocol.SnippetResult, reason string) Release {
	if thrown := result.Error; thrown != nil {
		ending := thrownEnding(code, *thrown)
		release := g.withheldFailure(ending.Thrown+atLine(code, thrown.Line)+".", cmp.Or(reason, whySealed))
		release.Ending = ending
		return release
	}
	release := Release{Outcome: protocol.OutcomeOK, Withheld: true, FromData: true}
	receipt := g.receipt()
	named := namedKeys(code, result.Keys)
	types := new(object)
	for _, part := range named {
		if len(types.members)+len(part.Key) <= protocol.MaxPartBytes {
			types.set(part.Key, sealedType(part))
		}
		if len(named) == len(result.Keys)+result.MoreKeys {
			release.WithheldKeys = append(release.WithheldKeys, part.Key)
		}
	}
	if !types.empty() {
		receipt.set("withheld", types)
	} else if result.Value != nil {
		receipt.set("withheld", sealedType(*result.Value))
	}
	if reason != "" {
		receipt.set("notes", []string{reason + ", so its value and logs are withheld. The user sees what you cite."})
	}
	release.Receipt = receiptOf(receipt)
	return release
}

// namedKeys are the keys that the snippet spells out. They come in the
// snippet's order, because their own order could spell a value.
func namedKeys(code string, keys []protocol.Part) []protocol.Part {
	places := map[string]int{}
	for _, span := range slices.Backward(identifier.FindAllStringIndex(code, -1)) {
		places[code[span[0]:span[1]]] = span[0]
	}
	var named []protocol.Part
	for _, part := range keys {
		if _, isWord := places[part.Key]; !isWord {
			quoted := max(strings.Index(code, `"`+part.Key+`"`), strings.Index(code, `'`+part.Key+`'`))
			if quoted < 0 {
				continue
			}
			places[part.Key] = quoted
		}
		named = append(named, part)
	}
	slices.SortFunc(named, func(a, b protocol.Part) int { return cmp.Compare(places[a.Key], places[b.Key]) })
	return named
}

func sealedType(part protocol.Part) protocol.ValueType {
	return oneOf(valueTypes, part.Type, protocol.ValueOther)
}

func oneOf[T comparable](allowed []T, value, otherwise T) T {
	if slices.Contains(allowed, value) {
		return value
	}
	return otherwise
}

// thrownEnding is as sealed at every level, since it goes into reports.
func thrownEnding(code string, thrown protocol.SnippetError) *protocol.Ending {
	ending := &protocol.Ending{Failed: true, Thrown: oneOf(errorNames, thrown.Name, "Error")}
	if atLine(code, thrown.Line) != "" {
		ending.Line = thrown.Line
	}
	return ending
}

// atLine names a line only if the snippet has it: a forged stack could carry any number.
func atLine(code string, line int) string {
	if line < 1 || line > strings.Count(code, "\n")+1 {
		return ""
	}
	return fmt.Sprintf(" (line %d)", line)
}
