import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { DrawnChart, Picture } from "../charts/chart";

const WIDE = "(min-width: 600px)";
const DARK = "(prefers-color-scheme: dark)";
/** Where half of the page has room for the wide picture. */
const WIDE_FOR_TWO = "(min-width: 1150px)";

/** How many blocks share the width of the page with a chart. */
export const InRow = createContext(1);

export function pictureOnScreen({ narrow, wide }: DrawnChart): Picture {
  return matchMedia(WIDE).matches ? wide : narrow;
}

/**
 * The browser picks the picture for its width and theme, so this also works in a page with no script.
 * It does not pick again in time for print, so paper has a picture of its own.
 */
export function ChartImage({ chart }: { chart: DrawnChart }) {
  const inRow = useContext(InRow);
  const { alt, narrow } = chart;
  const [wide, paper] = [inRow > 2 ? narrow : chart.wide, inRow > 1 ? narrow : chart.wide];
  const roomy = inRow > 1 ? WIDE_FOR_TWO : WIDE;
  return (
    <>
      <picture>
        <source media={`${DARK} and ${roomy}`} srcset={wide.dark} width={wide.width} height={wide.height} />
        <source media={roomy} srcset={wide.light} width={wide.width} height={wide.height} />
        <source media={DARK} srcset={narrow.dark} />
        <img src={narrow.light} alt={alt} width={narrow.width} height={narrow.height} />
      </picture>
      <img class="on-paper" src={paper.light} alt={alt} width={paper.width} height={paper.height} />
    </>
  );
}
