import { expect, test } from "vitest";
import { Encoder } from "./encoder";
import { queryOrder, rowClass } from "./row";
import { Snapshot } from "./snapshot";

const encode = (value) => new Encoder().encode(value, Infinity);

test("no edit of a value reaches its snapshot", () => {
  const row = new (rowClass(["name", "2024", "__proto__"]))(["a", { tags: ["x"] }, [1]]);
  const value = {
    rows: [row, { at: new Date(0), row }],
    byName: new Map([["a", { total: 1 }]]),
    seen: new Set([[1]]),
    counts: new Int32Array(2),
    loop: [],
  };
  value.loop.push({ value });
  const before = encode(value);
  const kept = new Snapshot(value).value as typeof value;

  row.name = "b";
  (row[2024] as { tags: string[] }).tags.push("y");
  (value.rows[1].at as Date).setTime(1);
  value.byName.get("a").total++;
  for (const list of value.seen) list.pop();
  value.counts[0] = 1;
  value.rows.reverse();
  expect(encode(kept)).toEqual(before);
  expect(queryOrder(kept.rows[0])).toEqual(["name", "2024", "__proto__"]);
});

test("what is shared is copied once", () => {
  let value: unknown = { leaf: 1 };
  for (let level = 0; level < 30; level++) value = [{ left: value, right: value }];
  expect(new Snapshot(value).cells).toBeLessThan(100);
});
