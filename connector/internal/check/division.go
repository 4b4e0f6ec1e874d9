package check

import (
	"slices"
	"strings"

	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// width is what kind of whole number an expression is, if it is one.
type width int

const (
	notWhole width = iota
	narrow
	wide
)

// integerDivision finds a quotient that loses its fraction, unless that looks meant.
func (b *block) integerDivision(ts terms, at int) {
	if !ts[at].Is("/") || !b.Engine.Writing.DropsFractions {
		return
	}
	start, end := ts.operand(at-1, -1), ts.operand(at+1, 1)+1
	divisor := ts[at+1 : max(end, at+1)]
	for start > 1 && ts[start-1].Is("*", "/", "%") {
		start = ts.operand(start-2, -1)
	}
	if start >= at || b.widthOf(ts[start:at]) == notWhole || b.widthOf(divisor) == notWhole || b.isBucket(ts, at, end) {
		return
	}
	fault := "divides whole numbers, so the fraction is dropped"
	if ts[start:end].has(func(ts terms, at int) bool { return b.Engine.Writing.LosesPlaces(ts[at].Token) }) {
		fault = "keeps no more decimal places than its operands have"
	}
	b.suspect(protocol.CheckIntegerDivision, labelOf(b.columnsIn(ts[start:at])), "", "%.120s %s. Multiply by %s first.",
		strings.Join(strings.Fields(b.text(ts[start:end])), " "), fault, b.Engine.Writing.One)
}

// isBucket says that a quotient is multiplied back, is rounded down anyway, or is grouped by.
func (b *block) isBucket(ts terms, at, end int) bool {
	if ts.at(end).Is("*") && ts.at(end+1).Text == ts.at(at+1).Text || ts.at(end).Is("%") || ts.at(end).Is("+") && ts.at(end+1).Text == "1" {
		return true
	}
	holds := func(t guard.Term) bool { return t.Start <= ts[at].Start && ts[at].End <= t.End }
	meant := slices.ContainsFunc(b.groups(), func(group value) bool { return slices.ContainsFunc(group.terms, holds) })
	b.walk(func(around terms, i int) {
		if !b.tired() && around[i].Is("(") && holds(around[i]) {
			meant = meant || around.at(i-1).Is("floor", "trunc") || around.at(i+1).Is("*") && around.at(i+2).Text == ts.at(at+1).Text && around.at(i+2).Text != "100"
		}
	})
	return meant
}

// operand is the far end of the operand whose near end is at a place, going left or right.
func (ts terms) operand(at, way int) int {
	cases := 0
	for ; at >= 0 && at < len(ts); at += way {
		if t := ts[at]; t.Is("case") {
			cases += way
		} else if t.Is("end") {
			cases -= way
		}
		left, right := ts.at(min(at, at+way)), ts.at(max(at, at+way))
		joined := left.Is(".", "::", "over") || right.Is(".", "::", "over", "filter", "precision") ||
			right.Is("(") && left.IsName() && !left.Is("and", "or", "not", "then", "else", "when", "in", "by", "between", "distinct")
		if cases <= 0 && !joined {
			break
		}
	}
	return min(max(at, 0), len(ts)-1)
}

func (b *block) widthOf(ts terms) width {
	if ts = ts.bare(); len(ts) == 0 || b.tired() {
		return notWhole
	}
	if end := ts.operand(0, 1) + 1; end < len(ts) {
		if !ts[end].Is("+", "-", "*", "/", "%") {
			return notWhole
		}
		return b.widest(ts[:end], ts[end+1:])
	}
	first, arguments := ts[0], terms(ts.at(1).Inside)
	switch {
	case ts.at(len(ts) - 2).Is("::"):
		return widthOfType(ts[len(ts)-1].Value)
	case ts.index("::") >= 0:
	case first.Kind == guard.Number && strings.Trim(first.Text, "0123456789") == "",
		b.Engine.Writing.LosesPlaces(first.Token):
		return narrow
	case first.Is("case"):
		return b.widest(slices.DeleteFunc(ts.outcomes().split("then", "else", "end"), func(ts terms) bool { return len(ts) == 0 || ts[0].Is("null") })...)
	case first.Is("("):
		if q := b.subqueries[first.Start]; q != nil && len(q.blocks) == 1 && len(q.blocks[0].items) == 1 {
			return q.blocks[0].widthOf(q.blocks[0].items[0].terms)
		}
	case ts.calls(0, "count"):
		return wide
	case ts.calls(0, "cast"):
		return widthOfType(arguments.at(arguments.index("as") + 1).Value)
	case ts.calls(0, "sum"):
		if summed := b.widthOf(arguments); summed == narrow || summed == wide && !b.Engine.Writing.WideSumsAreDecimal {
			return wide
		}
	case ts.calls(0, "min", "max", "abs", "coalesce", "ifnull", "nullif", "greatest", "least"):
		return b.widest(arguments.split(",")...)
	default:
		if c, is := b.column(ts); is {
			return c.width()
		}
	}
	return notWhole
}

func (b *block) widest(parts ...terms) (widest width) {
	for _, part := range parts {
		w := b.widthOf(part)
		if w == notWhole {
			return notWhole
		}
		widest = max(widest, w)
	}
	return widest
}

func (c column) width() width {
	if t := c.source.table(); t != nil {
		return widthOfType(t.columns[c.name].Type)
	}
	v, _, found := c.source.output(c.name)
	switch {
	case !found || c.source.inner() == nil:
		return notWhole
	case v.terms == nil && v.starred.source != nil:
		return v.starred.width()
	}
	return v.block.widthOf(v.terms)
}

// widthOfType takes an approved table's "whole number" for a wide one, since that gives fewer alarms.
func widthOfType(name string) width {
	switch strings.ToLower(name) {
	case "int", "integer", "smallint", "tinyint", "int2", "int4":
		return narrow
	case "bigint", "int8", "whole number":
		return wide
	}
	return notWhole
}
