package values

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func forAll(t *testing.T, check func(r *rand.Rand)) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		check(r)
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func mustEncode(t *testing.T, write func(*Writer)) string {
	cell, err := encodeCell(write)
	require.NoError(t, err)
	return cell
}

func exact(t *testing.T, number string) string {
	value, ok := new(big.Rat).SetString(number)
	require.True(t, ok, number)
	return value.RatString()
}

// asDouble is the value that JavaScript would print for a JSON number.
func asDouble(t *testing.T, number string) string {
	f, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return "out of range"
	}
	return exact(t, strconv.FormatFloat(f, 'g', -1, 64))
}

func randomNumber(r *rand.Rand) string {
	digits := func(n int) (text string) {
		for range n {
			text += pick(r, "0", "9", strconv.Itoa(r.IntN(10)))
		}
		return text
	}
	whole := pick(r, "0", strconv.Itoa(1+r.IntN(9))+digits(r.IntN(20)), strconv.Itoa(maxSafe-2+r.IntN(5)))
	return pick(r, "", "-") + whole + pick(r, "", "."+digits(1+r.IntN(20))) + pick(r, "", "", "", fmt.Sprint(pick(r, "e", "E"), r.IntN(700)-350))
}

func TestADecimalIsTaggedExactlyWhenADoubleWouldChangeIt(t *testing.T) {
	forAll(t, func(r *rand.Rand) {
		number := pick(r, randomNumber(r), strconv.FormatFloat(r.NormFloat64()*1e6, 'f', -1, 64))
		want := number
		if asDouble(t, number) != exact(t, number) {
			want = `{"$decimal":"` + number + `"}`
		}
		require.Equal(t, want, mustEncode(t, func(w *Writer) { w.Decimal([]byte(number)) }))
	})
}

func TestAnIntegerIsTaggedExactlyWhenItIsUnsafe(t *testing.T) {
	forAll(t, func(r *rand.Rand) {
		n := pick(r, r.Int64()>>r.IntN(64), maxSafe-2+r.Int64N(5)) * pick[int64](r, 1, -1)
		want := strconv.FormatInt(n, 10)
		if math.Abs(float64(n)) >= 1<<53 {
			want = `{"$bigint":"` + want + `"}`
		}
		require.Equal(t, want, mustEncode(t, func(w *Writer) { w.Int(n) }))
		require.Equal(t, want, mustEncode(t, func(w *Writer) { w.Integer(strconv.AppendInt(nil, n, 10)) }))
	})
}

func TestEveryFloatComesBack(t *testing.T) {
	forAll(t, func(r *rand.Rand) {
		f := pick(r, math.Float64frombits(r.Uint64()), r.NormFloat64(), pick(r, math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0))
		cell := mustEncode(t, func(w *Writer) { w.Float(f, 64) })
		require.True(t, json.Valid([]byte(cell)), cell)
		back, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimPrefix(cell, `{"$number":"`), `"}`), 64)
		require.NoError(t, err)
		require.True(t, math.Float64bits(back) == math.Float64bits(f) || math.IsNaN(back) && math.IsNaN(f), cell)
	})
}

func randomText(r *rand.Rand) (text string) {
	for range r.IntN(6) {
		text += pick(r, string(rune(r.IntN(128))), string(rune(r.IntN(utf8.MaxRune))), `"`, `\`, "$", "]", " ")
	}
	return text
}

func TestTextComesBackOrIsRefused(t *testing.T) {
	forAll(t, func(r *rand.Rand) {
		text := randomText(r) + pick(r, "", "", string([]byte{byte(r.IntN(256))})) + randomText(r)
		cell, err := encodeCell(func(w *Writer) { w.Text([]byte(text)) })
		if !utf8.ValidString(text) {
			require.ErrorContains(t, err, "UTF-8")
			return
		}
		var back string
		require.NoError(t, json.Unmarshal([]byte(cell), &back))
		require.Equal(t, text, back)
	})
}

func TestTimestampsHaveOneWidth(t *testing.T) {
	forAll(t, func(r *rand.Rand) {
		moment := time.Date(1+r.IntN(9998), 1, r.IntN(366)+1, 0, 0, r.IntN(86400), pick(r, 0, r.IntN(1000)*1e6, r.IntN(1e6)*1e3), time.UTC)
		printed := moment.Format("2006-01-02 15:04:05.999999") + pick(r, "", "+00")
		require.Equal(t, moment.Format(`"2006-01-02T15:04:05.000000Z"`), mustEncode(t, func(w *Writer) { w.Timestamp([]byte(printed)) }))
	})
}

func randomJSON(r *rand.Rand, depth int) string {
	space := func() string { return pick(r, "", "", " ", "\n\t\r") }
	quoted, _ := json.Marshal(randomText(r))
	if depth == 0 || r.IntN(4) == 0 {
		return space() + pick(r, "true", "false", "null", randomNumber(r), string(quoted)) + space()
	}
	var items, members []string
	for range r.IntN(4) {
		key := pick(r, `"$bigint"`, `"\u0024bigint"`, `"$object"`, `"$x"`, `""`, `"\n"`, string(quoted))
		item := randomJSON(r, depth-1)
		items, members = append(items, item), append(members, space()+key+space()+":"+item)
	}
	return space() + pick(r, "["+strings.Join(items, ",")+space()+"]", "{"+strings.Join(members, ",")+space()+"}")
}

// meaning reads JSON with its numbers exact or, if it is tagged, as the browser would.
func meaning(t *testing.T, value any, tagged bool) any {
	switch value := value.(type) {
	case json.Number:
		if tagged {
			return json.Number(asDouble(t, string(value)))
		}
		return json.Number(exact(t, string(value)))
	case []any:
		for i, item := range value {
			value[i] = meaning(t, item, tagged)
		}
	case map[string]any:
		for key, inner := range value {
			if tagged && len(value) == 1 && strings.HasPrefix(key, "$") {
				if key != "$object" {
					return json.Number(exact(t, inner.(string)))
				}
				value = inner.(map[string]any)
			}
			break
		}
		for key, member := range value {
			value[key] = meaning(t, member, tagged)
		}
		return value
	}
	return value
}

func parse(t *testing.T, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value), text)
	return value
}

func TestJSONKeepsItsMeaning(t *testing.T) {
	forAll(t, func(r *rand.Rand) {
		document := randomJSON(r, 3)
		cell := mustEncode(t, func(w *Writer) { w.JSON([]byte(document)) })
		require.NotContains(t, cell, "\n")
		require.Equal(t, meaning(t, parse(t, document), false), meaning(t, parse(t, cell), true), document)
	})
}

func TestJSONThatCannotBeEmbedded(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	deepest := nested(protocol.MaxValueDepth)
	require.Equal(t, deepest, mustEncode(t, func(w *Writer) { w.JSON([]byte(deepest)) }))
	for document, says := range map[string]string{nested(protocol.MaxValueDepth + 1): "nested deeper", `{"a":`: "not valid", "": "not valid", "\"\xff\"": "UTF-8"} {
		_, err := encodeCell(func(w *Writer) { w.JSON([]byte(document)) })
		require.ErrorContains(t, err, says)
	}
}
