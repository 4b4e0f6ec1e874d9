import { expect, test } from "vitest";
import { withoutWaits } from "./waits";

async function* inChunks(text: string, size: number) {
  const bytes = new TextEncoder().encode(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.slice(at, at + size);
}

test.each([
  ["", []],
  ['{"waiting":true}\n', [true]],
  ['{"waiting":true}\n{"waiting":false}\n', [true, false]],
])("the rows after %j arrive whole, wherever the chunks end", async (front, expected) => {
  const rows = '{"columns":["größe"]}\n[[{"waiting":true}]]\n{"complete":true,"rows":1}\n';
  for (let size = 1; size <= front.length + rows.length; size++) {
    const waits: boolean[] = [];
    const passed: number[] = [];
    for await (const chunk of withoutWaits(inChunks(front + rows, size), ({ waiting }) =>
      waits.push(waiting),
    )) {
      passed.push(...chunk);
    }
    expect(waits).toEqual(expected);
    expect(new TextDecoder().decode(Uint8Array.from(passed))).toBe(rows);
  }
});
