import type { DrawnChart, Picture } from "../charts/chart";

const WIDE = "(min-width: 600px)";
const DARK = "(prefers-color-scheme: dark)";

export function pictureOnScreen({ narrow, wide }: DrawnChart): Picture {
  return matchMedia(WIDE).matches ? wide : narrow;
}

/**
 * The browser picks the picture for its width and theme, so this also works in a page with no script.
 * It does not pick again in time for print, so paper has a picture of its own.
 */
export function ChartImage({ chart: { alt, narrow, wide } }: { chart: DrawnChart }) {
  return (
    <>
      <picture>
        <source media={`${DARK} and ${WIDE}`} srcset={wide.dark} width={wide.width} height={wide.height} />
        <source media={WIDE} srcset={wide.light} width={wide.width} height={wide.height} />
        <source media={DARK} srcset={narrow.dark} />
        <img src={narrow.light} alt={alt} width={narrow.width} height={narrow.height} />
      </picture>
      <img class="on-paper" src={wide.light} alt={alt} width={wide.width} height={wide.height} />
    </>
  );
}
