import { Reader } from "../../src/files/parse/reader";

/** Reads a file as its preview does. `args` are what its step would store, and may be a later reading's `earlier`. */
export async function read(content, choices = {}, { limit = 5e6, earlier = undefined, name = "a.csv" } = {}) {
  const preview = await new Reader(new File([content], name), limit, earlier).preview(choices);
  if (!preview.ready) return preview;
  const [header, ...lines] = (await preview.ready.stream.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { revive } = lines.pop();
  const args = JSON.parse(JSON.stringify(preview.ready.args));
  return { ...preview, names: header.columns, summary: header.file, rows: lines.flat(), revive, args };
}
