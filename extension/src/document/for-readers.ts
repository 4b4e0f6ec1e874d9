import { type Block, type Mark, mapFigures, type RunDocument } from "./document";

const doubt = "A check found a likely mistake in how this is computed. The report's owner can see which.";

/** A document without the words that can quote SQL or code: a step's error, and a check's fix. The marks stay. */
export function forReaders(doc: RunDocument): RunDocument {
  const plain = (mark: Mark): Mark => (mark.kind === "doubtful" ? { ...mark, about: [doubt] } : mark);
  return mapFigures({ ...doc, blocks: doc.blocks.map(withoutError) }, (figure) => ({
    ...figure,
    marks: figure.marks?.map(plain),
  }));
}

function withoutError(block: Block): Block {
  if (block.kind !== "result") return block;
  const { shows } = block;
  if (shows.kind === "remark") return { ...block, shows: { kind: "remark", text: shows.text } };
  if (shows.kind !== "failure") return block;
  const detail = "The report's owner can see why, by running it in Reckon.";
  return { ...block, shows: { kind: "failure", text: "This could not be computed", detail } };
}
