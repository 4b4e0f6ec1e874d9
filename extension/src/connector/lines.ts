/** Cuts a stream of UTF-8 into lines, wherever its chunks happen to end. */
export class LineSplitter {
  #rest = "";

  constructor(private readonly decoder: TextDecoder) {}

  /** Returns the lines that this chunk completes. */
  push(chunk: Uint8Array): string[] {
    const lines = this.decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = this.#rest + lines[0];
    this.#rest = lines.pop() ?? "";
    return lines.filter((line) => line !== "");
  }
}
