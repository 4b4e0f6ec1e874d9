package demo

import "reckon/protocol"

// workedExample answers a question with typed steps, as a model would with its tools.
func workedExample() *protocol.Example {
	return &protocol.Example{
		Question: "How many of these 900 orders settled late, and what's the median delay?",
		Steps: []string{
			`/sql orders = -- Fetch the orders
SELECT id, total, due_at, settled_at FROM sales`,

			`/js // Count the late ones
const late = orders.filter(o => o.settled_at > o.due_at);
const delays = late.map(o => exact.diff(o.settled_at, o.due_at, "days"));
({
  late: late.length,
  total: orders.length,
  median_delay_days: exact.round(exact.median(delays), 1),
})`,

			`/js // Group them by month due
const monthOf = time => exact.bucket(time, "month");
const groups = Map.groupBy(late, o => monthOf(o.due_at));
// The first month and this one are not whole.
groups.delete(orders.map(o => monthOf(o.due_at)).sort()[0]);
groups.delete(monthOf(new Date()));
const months = [...groups].map(([month, rows]) => ({ month, late: rows.length }));
({ worst_month: months.toSorted((a, b) => b.late - a.late)[0].month.slice(0, 7) })`,

			`/chart months bar month late # Late orders in each whole month`,
		},
	}
}
