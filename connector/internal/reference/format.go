package reference

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reckon/connector/internal/locale"
	"reckon/protocol"
)

var (
	// The exponent is bounded because a format writes out every digit.
	numberPattern = regexp.MustCompile(`^-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?$`)
	digitsPattern = regexp.MustCompile(`^-?\d+(?:\.\d+)?$`)
)

// numberFormats write a number that has no sign, and give the style that puts one on it. Each has cases in protocol/testdata/references.json.
var numberFormats = map[string]func(size *big.Rat, argument string, in locale.Locale) (string, locale.Style){
	"number": number, "percent": percent, "change": percent, "money": money, "duration": duration,
}

// format returns what v looks like in a format that has been checked, or else what v should have been.
func format(v value, spec, column string, conventions protocol.StepConventions) (shown, wanted string) {
	name, argument, _ := strings.Cut(spec, ":")
	switch {
	case v.kind == kindBlank:
		return v.text, ""
	case slices.Contains(timeFormats, name):
		if read, ok := clockOf(v, column, conventions); ok {
			return read.text(name, locale.Named(conventions.Locale)), ""
		}
		return "", "a date"
	case v.isNumber():
		if name == "money" {
			argument = cmp.Or(argument, conventions.Currency)
		}
		return formatNumber(v.text, name, argument, locale.Named(conventions.Locale)), ""
	}
	return "", "a number"
}

func (v value) isNumber() bool {
	return v.kind == kindNumber && numberPattern.MatchString(v.text) || v.kind == kindString && digitsPattern.MatchString(v.text)
}

// formatNumber works on decimal digits, so that 1.005 rounds as it reads.
func formatNumber(digits, name, argument string, in locale.Locale) string {
	exact, _ := new(big.Rat).SetString(digits)
	figure, style := numberFormats[name](new(big.Rat).Abs(exact), argument, in)
	var sign string
	switch {
	case !strings.ContainsAny(figure, "123456789"):
	case exact.Sign() < 0:
		sign = "-"
	case name == "change":
		sign = "+"
	}
	return style.Signed(figure, sign)
}

func number(size *big.Rat, argument string, in locale.Locale) (string, locale.Style) {
	places, err := strconv.Atoi(argument)
	if err != nil {
		places, _ = size.FloatPrec()
	}
	return in.Grouped(size.FloatString(places), in.Number), in.Number
}

func percent(size *big.Rat, argument string, in locale.Locale) (string, locale.Style) {
	places, _ := strconv.Atoi(cmp.Or(argument, "1"))
	return in.Grouped(new(big.Rat).Mul(size, big.NewRat(100, 1)).FloatString(places), in.Percent), in.Percent
}

func money(size *big.Rat, currency string, in locale.Locale) (string, locale.Style) {
	style, places := in.Currency(currency)
	return in.Grouped(size.FloatString(places), style), style
}

func duration(seconds *big.Rat, _ string, in locale.Locale) (string, locale.Style) {
	if milliseconds := rounded(seconds, big.NewRat(1, 1000)); milliseconds.Cmp(big.NewInt(60_000)) < 0 {
		return in.Count(strconv.FormatFloat(float64(milliseconds.Int64())/1000, 'f', -1, 64), "second"), in.Number
	}
	// Each pair is tried after rounding, so that 59m 59.5s becomes 1h and not 60m.
	if count := rounded(seconds, big.NewRat(1, 1)); count.Cmp(big.NewInt(60*60)) < 0 {
		return twoUnits(count, 60, "minute", "second", in), in.Number
	}
	if count := rounded(seconds, big.NewRat(60, 1)); count.Cmp(big.NewInt(24*60)) < 0 {
		return twoUnits(count, 60, "hour", "minute", in), in.Number
	}
	return twoUnits(rounded(seconds, big.NewRat(3600, 1)), 24, "day", "hour", in), in.Number
}

// rounded is the nearest whole number of units.
func rounded(size, unit *big.Rat) *big.Int {
	count, _ := new(big.Int).SetString(new(big.Rat).Quo(size, unit).FloatString(0), 10)
	return count
}

func twoUnits(count *big.Int, per int64, large, small string, in locale.Locale) string {
	whole, rest := new(big.Int).QuoRem(count, big.NewInt(per), new(big.Int))
	if rest.Sign() == 0 {
		return in.Count(whole.String(), large)
	}
	return in.Count(whole.String(), large) + " " + in.Count(rest.String(), small)
}
