import { useMemo } from "preact/hooks";
import { Filler, referenceTo } from "../document/filler";
import type { Path } from "../values/path";
import { type Controls, FigureView } from "./FigureView";

/** All or part of a step's result, outside any document. */
export function StepFigure({ step, path, link, canExport }: Controls & { step: string; path?: Path }) {
  const filler = useMemo(() => new Filler(link), [link]);
  const medium = useMemo(() => ({ controls: { link, canExport } }), [link, canExport]);
  return <FigureView figure={filler.figure(referenceTo(step, path))} medium={medium} />;
}
