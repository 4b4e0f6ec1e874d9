import type { RowsWait } from "./protocol.gen";

type Bytes = Uint8Array<ArrayBuffer>;

const opening = new TextEncoder().encode('{"waiting":');
const newline = 0x0a;

/** Takes the lines that say a query is waiting for the database, or for its tenants, off the front of its row stream. */
export async function* withoutWaits(
  stream: AsyncIterable<Bytes>,
  onWait: (wait: RowsWait) => void,
): AsyncGenerator<Bytes> {
  let front: Bytes | null = new Uint8Array();
  for await (const chunk of stream) {
    if (!front) {
      yield chunk;
      continue;
    }
    front = joined(front, chunk);
    for (let end = front.indexOf(newline); end >= 0 && mayBeWait(front); end = front.indexOf(newline)) {
      onWait(JSON.parse(new TextDecoder().decode(front.subarray(0, end))));
      front = front.slice(end + 1);
    }
    if (mayBeWait(front)) continue;
    yield front;
    front = null;
  }
}

function mayBeWait(bytes: Bytes): boolean {
  return bytes.subarray(0, opening.length).every((byte, i) => byte === opening[i]);
}

function joined(first: Bytes, second: Bytes): Bytes {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
