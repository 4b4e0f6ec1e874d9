import { ConnectorError } from "../connector/error";
import type { ReadFileArgs } from "../connector/protocol.gen";
import { openFile } from "../files/open";
import { unsettled } from "../files/parse/questions";
import type { Preview } from "../files/parse/reader";
import { withURL } from "../offscreen/files";
import type { Link } from "../offscreen/link";
import { formatCount } from "../values/words";
import { fileOf, type WireFile } from "./wire";

export interface Input extends WireFile {
  totals?: "drop" | "keep";
}

/** Reads a run's files before it starts, and gives each to its step when that asks. `files` is by dataset. */
export async function giveFiles(
  link: Link,
  files: Record<string, Input>,
  datasetBytes: number,
): Promise<void> {
  const streams = new Map<string, Blob>();
  for (const { id, tool, args, expected } of link.thread.peek().steps) {
    const file = tool === "read_file" && !expected?.failed && files[args.dataset ?? ""];
    if (file) streams.set(id, await read(file, args as ReadFileArgs, datasetBytes));
  }
  link.thread.subscribe(({ wantedFile }) => {
    const step = wantedFile?.step ?? "";
    const stream = streams.get(step);
    if (stream && streams.delete(step)) void withURL(stream, (url) => link.giveFile(step, url));
  });
}

async function read(file: Input, earlier: ReadFileArgs, datasetBytes: number): Promise<Blob> {
  const opened = openFile(fileOf(file), datasetBytes, earlier);
  const preview = await opened
    .preview({ keep_totals: file.totals && file.totals === "keep" })
    .finally(opened.close);
  const refusal = (words: string) => new ConnectorError("invalid", `${file.name}: ${words}`);
  const doubt = doubtAbout(preview);
  if (doubt || !preview.ready)
    throw refusal(`${doubt} To make a choice about a file, run the report from its page.`);
  const foot = preview.table?.foot[0];
  if (foot && !file.totals) {
    const row = `Row ${formatCount(foot.number)} looks like a total or a remark: ${foot.text}.`;
    throw refusal(`${row} Add --totals drop, so that nothing is summed twice, or --totals keep.`);
  }
  return preview.ready.stream;
}

/** What the preview would have a person settle or look at. */
function doubtAbout({ problem, table }: Preview): string | undefined {
  if (problem || !table) return problem;
  const [open] = [
    ...unsettled(table),
    ...table.columns.flatMap(({ name, caution }) => (caution ? { label: name, text: caution } : [])),
  ];
  if (open) return `“${open.label}”: ${open.text}`;
  return table.cautions[0];
}
