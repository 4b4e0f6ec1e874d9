package reference

import (
	"cmp"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"reckon/protocol"
)

var (
	// The exponent is bounded because a format writes out every digit.
	numberPattern = regexp.MustCompile(`^-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?$`)
	digitsPattern = regexp.MustCompile(`^-?\d+(?:\.\d+)?$`)

	currencySymbols = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
	currencyPlaces  = map[string]int{
		"CLP": 0, "ISK": 0, "JPY": 0, "KRW": 0, "VND": 0,
		"BHD": 3, "JOD": 3, "KWD": 3, "OMR": 3, "TND": 3,
	}
)

// numberFormats write a number that has no sign. Each has cases in protocol/testdata/references.json.
var numberFormats = map[string]func(size *big.Rat, argument string) string{
	"number": number, "percent": percent, "change": percent, "money": money, "duration": duration,
}

// format returns what v looks like in a format that has been checked, or else what v should have been.
func format(v value, spec, column string, conventions protocol.StepConventions) (shown, wanted string) {
	name, argument, _ := strings.Cut(spec, ":")
	_, isTime := timeFormats[name]
	switch {
	case v.kind == kindBlank:
		return v.text, ""
	case isTime:
		if read, ok := clockOf(v, column, conventions); ok {
			return read.text(name), ""
		}
		return "", "a date"
	case v.isNumber():
		if name == "money" {
			argument = cmp.Or(argument, conventions.Currency)
		}
		return formatNumber(v.text, name, argument), ""
	}
	return "", "a number"
}

func (v value) isNumber() bool {
	return v.kind == kindNumber && numberPattern.MatchString(v.text) || v.kind == kindString && digitsPattern.MatchString(v.text)
}

// formatNumber works on decimal digits, so that 1.005 rounds as it reads.
func formatNumber(digits, name, argument string) string {
	exact, _ := new(big.Rat).SetString(digits)
	figure := numberFormats[name](new(big.Rat).Abs(exact), argument)
	switch {
	case !strings.ContainsAny(figure, "123456789"):
		return figure
	case exact.Sign() < 0:
		return "-" + figure
	case name == "change":
		return "+" + figure
	}
	return figure
}

func number(size *big.Rat, argument string) string {
	places, err := strconv.Atoi(argument)
	if err != nil {
		places, _ = size.FloatPrec()
	}
	return grouped(size, places)
}

func percent(size *big.Rat, argument string) string {
	places, _ := strconv.Atoi(cmp.Or(argument, "1"))
	return grouped(new(big.Rat).Mul(size, big.NewRat(100, 1)), places) + "%"
}

func money(size *big.Rat, currency string) string {
	places, unusual := currencyPlaces[currency]
	if !unusual {
		places = 2
	}
	return strings.TrimSpace(cmp.Or(currencySymbols[currency], currency+" ") + grouped(size, places))
}

func grouped(size *big.Rat, places int) string {
	digits := size.FloatString(places)
	whole, _, _ := strings.Cut(digits, ".")
	integer, _ := new(big.Int).SetString(whole, 10)
	return humanize.BigComma(integer) + digits[len(whole):]
}

func duration(seconds *big.Rat, _ string) string {
	if milliseconds := rounded(seconds, big.NewRat(1, 1000)); milliseconds.Cmp(big.NewInt(60_000)) < 0 {
		return strconv.FormatFloat(float64(milliseconds.Int64())/1000, 'f', -1, 64) + "s"
	}
	// Each pair is tried after rounding, so that 59m 59.5s becomes 1h and not 60m.
	if count := rounded(seconds, big.NewRat(1, 1)); count.Cmp(big.NewInt(60*60)) < 0 {
		return twoUnits(count, 60, "m", "s")
	}
	if count := rounded(seconds, big.NewRat(60, 1)); count.Cmp(big.NewInt(24*60)) < 0 {
		return twoUnits(count, 60, "h", "m")
	}
	return twoUnits(rounded(seconds, big.NewRat(3600, 1)), 24, "d", "h")
}

// rounded is the nearest whole number of units.
func rounded(size, unit *big.Rat) *big.Int {
	count, _ := new(big.Int).SetString(new(big.Rat).Quo(size, unit).FloatString(0), 10)
	return count
}

func twoUnits(count *big.Int, per int64, large, small string) string {
	whole, rest := new(big.Int).QuoRem(count, big.NewInt(per), new(big.Int))
	if rest.Sign() == 0 {
		return humanize.BigComma(whole) + large
	}
	return humanize.BigComma(whole) + large + " " + rest.String() + small
}
