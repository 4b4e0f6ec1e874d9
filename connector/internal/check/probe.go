package check

import (
	"slices"
	"strings"
)

// probe asks whether any of a block's rows meets some conditions or, given groups, whether any group does.
func (b *block) probe(where []string, groups []string, having string) string {
	if own := b.clauses["where"]; own != nil {
		where = append([]string{"(" + b.text(own) + "\n)"}, where...)
	}
	return b.probeOf(b.text(b.clauses["from"]), where, groups, having)
}

func (b *block) probeOf(from string, where, groups []string, having string) string {
	sql := "SELECT 1 AS found FROM " + from
	if having != "" {
		// Some engines take HAVING with no GROUP BY only beside an aggregate.
		sql = "SELECT count(*) AS found FROM " + from
	}
	for _, clause := range [][2]string{{"WHERE", strings.Join(where, " AND ")}, {"GROUP BY", strings.Join(groups, ", ")}, {"HAVING", having}} {
		if clause[1] != "" {
			sql += "\n" + clause[0] + " " + clause[1]
		}
	}
	if b.isCorrelated() {
		return b.outer.probeOf(b.text(b.outer.clauses["from"]), []string{"EXISTS (" + within(sql, b.scope, b.outer.scope) + ")"}, nil, "")
	}
	return within(sql+"\nLIMIT 1", b.scope, nil)
}

// within puts a query after the WITH clauses of one scope, and of those around it up to another.
func within(sql string, from, until *scope) string {
	for s := from; s != until; s = s.outer {
		if sql = s.text + "\n" + sql; s.outer != until {
			sql = "SELECT found FROM (" + sql + ") AS probe"
		}
	}
	return sql
}

// isCorrelated says that a block's conditions name a table of the block around it.
func (b *block) isCorrelated() bool {
	return b.outer != nil && slices.ContainsFunc(b.conditions, func(condition terms) bool {
		return condition.has(func(ts terms, at int) bool {
			_, isOwn := b.own(nameOf(ts[at]), "")
			_, isOuter := b.outer.own(nameOf(ts[at]), "")
			return ts.at(at+1).Is(".") && isOuter && !isOwn
		})
	})
}
