// The seeded table, with the same values on every engine:
//
//   orders(id, customer, shipper, total, placed_at, due_at, settled_at, note)
//
// There are 40 customers and 3 shippers. Times are UTC and fall in 2025 or soon after. One order in 13 is
// unsettled, and about a third of the rest settled late. Each note is a marker that no other row has.
import type { Engine } from "./database";

const DAY = 86_400;

const DIALECTS = {
  postgres: {
    time: "timestamp",
    at: (seconds: string) => `timestamp '2025-01-01' + (${seconds}) * interval '1 second'`,
  },
  mysql: {
    time: "datetime",
    at: (seconds: string) => `timestamp '2025-01-01 00:00:00' + INTERVAL (${seconds}) SECOND`,
  },
  sqlite: {
    time: "text",
    at: (seconds: string) => `strftime('%Y-%m-%dT%H:%M:%SZ', '2025-01-01', (${seconds}) || ' seconds')`,
  },
};

export function ordersSQL(engine: Engine, rows: number) {
  const { time, at } = DIALECTS[engine];
  const placed = `n % 9973 * 104729 % ${365 * DAY}`;
  const due = `${placed} + ${14 * DAY}`;
  const settled = `${due} + (n % 7919 * 611 % 719 - 480) * 3600`;
  return `
    CREATE TABLE orders (
      id integer PRIMARY KEY, customer varchar(40) NOT NULL, shipper varchar(40) NOT NULL,
      total decimal(10, 2) NOT NULL, placed_at ${time} NOT NULL, due_at ${time} NOT NULL,
      settled_at ${time} NULL, note varchar(40) NOT NULL
    );
    INSERT INTO orders
    SELECT n, concat('Customer ', n % 997 * 31 % 40 + 10),
      CASE n % 7 % 3 WHEN 0 THEN 'Air' WHEN 1 THEN 'Rail' ELSE 'Road' END,
      (n % 9001 * 7907 % 49999 + 500) / 100.0, ${at(placed)}, ${at(due)},
      CASE WHEN n % 13 <> 0 THEN ${at(settled)} END, concat('marker-', n, '-end')
    FROM (${countTo(rows)}) numbers WHERE n <= ${rows}`;
}

/** Numbers from 1 by joining digits, since MySQL limits recursion. */
function countTo(last: number) {
  const digits = Array.from({ length: 10 }, (_, digit) => `SELECT ${digit} AS d`).join(" UNION ALL ");
  const places = Array.from(String(last - 1), (_, place) => place);
  const sum = places.map((place) => `p${place}.d * ${10 ** place}`).join(" + ");
  return `SELECT 1 + ${sum} AS n FROM ${places.map((place) => `(${digits}) p${place}`).join(" CROSS JOIN ")}`;
}

/** The distinct markers in a text, sorted. */
export function markersIn(text: string) {
  return [...new Set(text.match(/marker-\d+-end/g))].sort();
}
