package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// kin is a table that has one row for each that is counted: their own, or one that they refer to.
type kin struct {
	*table
	// steps counts the foreign keys that lead to it, and read is the SQL for one of its columns.
	steps int
	read  func(name string) string
}

// kinOf has each table once, the nearest first.
func (t tally) kinOf(counted []*source, maxSteps int) (all []kin) {
	add := func(k kin) {
		if k.table != nil && !slices.ContainsFunc(all, func(other kin) bool { return other.Name == k.Name }) {
			all = append(all, k)
		}
	}
	joined := t.settle(counted, nil)
	for steps, sources := range [][]*source{counted, t.sources} {
		for _, s := range sources {
			if counted != nil && joined.sources[s] {
				add(kin{s.table(), steps, func(name string) string { return column{s, name}.sql() }})
			}
		}
	}
	for i := 0; i < len(all); i++ {
		child := all[i]
		for _, key := range child.foreign {
			if child.steps == maxSteps || len(key.columns) != 1 || !child.hasAll(key.columns) {
				continue
			}
			parent := t.tableNamed(key.parent)
			if parent != nil && key.parentColumns == nil && parent.keys != nil {
				key.parentColumns = parent.keys[0]
			}
			if parent != nil && parent.hasAll(key.parentColumns) {
				add(kin{parent, child.steps + 1, func(name string) string {
					return fmt.Sprintf("(SELECT kin%d.%s FROM %s kin%[1]d WHERE kin%[1]d.%[4]s = %[5]s)",
						child.steps, parent.columns[name].Name, parent.Name, parent.columns[key.parentColumns[0]].Name, child.read(key.columns[0]))
				}})
			}
		}
	}
	return all
}

var (
	// markName matches a column's words, as wordsOf has them.
	markName  = regexp.MustCompile(`^(?:(?:i|wa|soft|date) )?(deleted|removed|void|voided|test)(?: (?:at|on|date|flag|account|user|order|customer|data|mode))?$`)
	markLabel = regexp.MustCompile(`(?i)^(?:deleted|void|voided|test)$`)
)

// Marks is a table with only the columns that may say that a row is not to be counted.
func Marks(described database.Table) database.Table {
	return database.Table{TableName: described.TableName, Columns: slices.DeleteFunc(slices.Clone(described.Columns), func(c database.TableColumn) bool {
		meaning, _ := markOf(c)
		return meaning == "" && len(c.Enum) == 0
	})}
}

// markOf says what a column marks its rows as, and what follows it in SQL for a row that it marks.
func markOf(c database.TableColumn) (meaning, isSet string) {
	if at := slices.IndexFunc(c.Enum, markLabel.MatchString); at >= 0 {
		return strings.ToLower(c.Enum[at]), " = '" + c.Enum[at] + "'"
	}
	words := wordsOf(c.Name)
	switch match := markName.FindStringSubmatch(strings.Join(words, " ")); {
	case match == nil:
		return "", ""
	case isOf(c, "bool"):
		return match[1], ""
	case match[1] != "test" && c.Nullable && (isOf(c, "timestamp", "date") || hasWord(c.Name, "at", "on", "date")):
		return match[1], " IS NOT NULL"
	case isOf(c, "int", "tinyint", "smallint", "bit"):
		return match[1], " <> 0"
	}
	return "", ""
}

// leftIn finds a tally of rows that are marked as not to be counted. An order is a test if its customer is, but a line is not gone with that customer.
func (t tally) leftIn() {
	for _, k := range t.kinOf(t.counted(), 2) {
		for _, name := range k.names {
			if meaning, isSet := markOf(k.columns[name]); meaning != "" && (k.steps < 2 || meaning == "test") && !t.mentions(name) {
				t.suspect(protocol.CheckLeftIn, k.label(name), t.probe([]string{k.read(name) + isSet}, nil, ""),
					"This counts rows that %s marks as %s. Leave them out, or group by that column.", k.label(name), meaning)
			}
		}
	}
}

var (
	currencyName = regexp.MustCompile(`^(?:currency|ccy)(?: (?:code|id|iso))?$`)
	moneyWords   = strings.Fields("amount total subtotal price cost revenue fee freight tax vat cent balance value paid gro net refund refunded salary shipping")
	// convertedWords are in the name of an amount that is in one currency already, or of a rate that puts it in one.
	convertedWords = strings.Fields("usd eur gbp jpy chf cad aud base home reporting converted fx exchange")
)

// unitsOfTenants finds tenants that each keep to one currency, but not to the same.
func (t tally) unitsOfTenants(label, column string) {
	if !t.OnTenants || t.isCorrelated() {
		return
	}
	sql := "SELECT DISTINCT " + column + " AS found FROM " + t.text(t.clauses["from"]) + " WHERE " + column + " IS NOT NULL"
	if own := t.clauses["where"]; own != nil {
		sql += " AND (" + t.text(own) + "\n)"
	}
	before := len(t.found)
	t.suspect(protocol.CheckMixedUnits, label, within(sql, t.scope, nil),
		"The tenants' amounts have different values of %s, so they cannot be compared or added. Group by it.", label)
	if len(t.found) > before {
		t.found[before].Differ = true
	}
}

// mixedUnits finds amounts that are added with no regard to their currency.
func (t tally) mixedUnits() {
	var money []*source
	for _, c := range t.amounts {
		switch name := c.spelt(); {
		case hasWord(name, convertedWords...):
			return
		case hasWord(name, moneyWords...) && !hasWord(name, "count", "weight", "quantity", "qty", "item", "rate", "day"):
			money = append(money, c.source)
		}
	}
	if t.function == "count" || money == nil {
		return
	}
	for _, k := range t.kinOf(money, 1) {
		for _, name := range k.names {
			if !currencyName.MatchString(strings.Join(wordsOf(k.columns[name].Name), " ")) {
				continue
			}
			if !t.mentions(name, "in", "not", "is", "<", "!") {
				t.suspect(protocol.CheckMixedUnits, k.label(name), t.probe(nil, t.withinSQL(), "count(DISTINCT "+k.read(name)+") > 1"),
					"This adds amounts that have different values of %s. Group by it, keep to one, or convert them first.", k.label(name))
				t.unitsOfTenants(k.label(name), k.read(name))
			}
			return
		}
	}
}
