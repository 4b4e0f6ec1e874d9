package database

import (
	"regexp"
	"slices"
)

// SeveralCurrencies is the Currency of a column whose cells name more than one.
const SeveralCurrencies = "*"

var currencyName = regexp.MustCompile(`(?i)(?:currency|ccy)[_ ]?(?:code|id|iso)?(?:_\d+)?$`)

// NamesCurrency says that a column seems to tell which currency its row's amounts are in. A guess, it may only take a sign away.
func NamesCurrency(column string) bool { return currencyName.MatchString(column) }

// HasOtherCurrency says whether any row names a currency other than this one.
func (r *Result) HasOtherCurrency(own string) bool {
	return slices.ContainsFunc(r.Columns, func(c Column) bool { return c.Currency != "" && c.Currency != own })
}
