package reference

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func holds(text, stepValue string) (bool, string, error) {
	condition, err := ParseCondition(text)
	if err != nil {
		return false, "", err
	}
	return condition.Holds(func(r Reference) (json.RawMessage, error) {
		return r.Resolve(map[string]json.RawMessage{"s2": json.RawMessage(stepValue)}[r.Step])
	})
}

const figures = `{"late": 3, "none": 0, "big": {"$bigint": "9007199254740993"}, "cents": {"$decimal": "0.10000000000000000001"},
	"sum": 0.30000000000000004, "spelt": "10.50", "code": "007", "status": "secret", "ok": true, "bit": 0, "empty": null,
	"nan": {"$number": "NaN"}, "day": {"$date": "2025-03-01T00:00:00.000Z"}, "rows": [{"a > b": 7}], "large": {"$large": "an array"}}`

func TestConditionsCompareExactly(t *testing.T) {
	for text, want := range map[string]bool{
		"s2.late > 0": true, "s2.late>3": false, "s2.late >= 3": true, "s2.late ≥ 4": false, "s2.late <> 3": false, "s2.late == 3.0": true,
		"0 < s2.late": true, "s2.none > -.5": true, "{{ s2.late }}\u00a0>\u00a0+2": true, "S2.late === 3": true, "s2.late > s2.none": true, "s2.late < 1e3": true,
		"s2.big > 9007199254740992": true, "s2.big = 9007199254740992": false, "s2.cents > 0.1": true, "s2.sum = 0.3": false,
		"s2.spelt > 9": true, "s2.spelt = 10.5": true, `s2.code = "7"`: false, "s2.code = '007'": true,
		`s2.status = "secret"`: true, "s2.status != “secret”": false, `s2.status = "a > b"`: false,
		"s2.ok": true, "s2.ok = FALSE": false, "s2.bit": false, "s2.bit != true": true,
		"s2.rows.length > 0": true, `s2.rows[0]["a > b"] <= 7`: true,
	} {
		got, _, err := holds(text, figures)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	_, found, _ := holds("s2.late > s2.none", figures)
	assert.Equal(t, "s2.late is 3, and s2.none is 0", found)
}

func TestWhatCannotBeComparedIsAnErrorThatQuotesNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"s2.missing > 0": `s2 has no "missing"`, "s9.late > 0": "s9 has no value", "s2.rows[1].n > 0": "s2.rows has no 1",
		"s2.empty > 0": "s2.empty is empty", "s2.empty != 0": "s2.empty is empty", "s2.empty": "s2.empty is empty", "s2.nan < 1": "s2.nan is empty",
		"s2.status > 0": "s2.status is text", "s2.status = 0": "s2.status is text", "s2.status": "s2.status is text", "s2.late": "s2.late is a number",
		"s2.rows > 0": ".length", "s2 > 0": "an object", `s2.day = "2025-03-01"`: "a date", "s2.ok > 0": "true or false", "s2.large.length > 0": `no "length"`,
	} {
		_, _, err := holds(text, figures)
		require.ErrorContains(t, err, want, text)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestAConditionThatCouldBeMisreadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"": "a value on each side", "s2.late >": "a value on each side", "1 > 0": "must read a step", "late > 0": "late is not a step's value",
		"s2.late > 1,000": "no commas", "s2.late > 5%": "no commas or units", "s2.late > $5": "plain number", "s2.status = late": "text in quotes",
		"s2.late => 1": "no comparison", `s2.late > "5"`: "without quotes", "s2.late|number > 1": "no format", "s2.late - 1 > 0": "compute anything else",
		"s2.late > 0 and s2.none = 0": "one comparison", "s2.late > s2.none || s2.ok": "one comparison", "0 < s2.late < 5": "one comparison",
		"s2.late > 0\nBcc: x": "one line", "s2.late > " + strings.Repeat("1", 1000): "at most 1000",
	} {
		_, err := ParseCondition(text)
		assert.ErrorContains(t, err, want, text)
	}
}

// Whole numbers of millionths are the oracle, up to sizes at which a double cannot tell neighbours apart.
func TestRandomDecimalsCompareAsTheirIntegersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 2))
	spell := func(millionths int64) string {
		digits, sign := fmt.Sprintf("%07d", max(millionths, -millionths)), map[bool]string{true: "-"}[millionths < 0]
		return sign + digits[:len(digits)-6] + "." + digits[len(digits)-6:]
	}
	for range 2000 {
		a := (random.Int64() >> random.IntN(62) >> 1) * int64(1-2*random.IntN(2))
		b := a + random.Int64N(3) - 1
		for operator, want := range map[string]bool{"<": a < b, "<=": a <= b, "=": a == b, "!=": a != b, ">=": a >= b, ">": a > b} {
			got, _, err := holds("s2 "+operator+" "+spell(b), `{"$decimal":"`+spell(a)+`"}`)
			require.NoError(t, err)
			require.Equal(t, want, got, "%s %s %s", spell(a), operator, spell(b))
		}
	}
}
