import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { savePng } from "../answer/savePng";
import type { ChartModel, Mark } from "../charts/chart";
import { altText } from "../charts/describe";
import { LiveChart } from "../charts/live";
import { Places } from "../charts/view";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { Logo } from "../ui/icons";
import { followGestures } from "./gestures";

/** `onRows` is given the mark that was pressed, if one was. */
export function Chart({ model, onRows }: { model: ChartModel; onRows: (pressed?: Mark) => void }) {
  const box = useRef<HTMLDivElement>(null);
  const live = useRef<LiveChart>(null);
  const places = useMemo(() => new Places(model), [model]);
  const view = useSignal(places.whole);
  const shown = useComputed(() => places.shown(view.value));

  useEffect(() => {
    if (!box.current) return;
    document.title = `${model.title} – Reckon`;
    const chart = new LiveChart(
      box.current,
      model,
      (index) => {
        const next = places.toggled(view.value, index);
        // When it is refused, the legend has changed all the same.
        if (next === view.value) draw();
        view.value = next;
      },
      (mark) => onRows(places.inWhole(view.value, mark)),
    );
    live.current = chart;
    if (places.canZoom) followGestures(chart, places, view);
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const draw = () => chart.draw(shown.peek(), dark.matches ? "dark" : "light");
    dark.onchange = draw;
    window.onresize = draw;
    window.onbeforeprint = () => chart.draw(shown.peek(), "light");
    window.onafterprint = draw;
    const unsubscribe = shown.subscribe(draw);
    return () => {
      unsubscribe();
      chart.dispose();
    };
  }, [model]);

  const act = (action: (chart: LiveChart) => unknown) => () => live.current && action(live.current);
  const saveSvg = (chart: LiveChart) =>
    download(`${model.title}.svg`, new Blob([chart.svg()], { type: "image/svg+xml" }));

  function zoom(label: string, factor: number) {
    const next = places.zoomed(view.value, factor);
    const same = next.first === view.value.first && next.last === view.value.last;
    const change = () => {
      view.value = next;
    };
    return (
      <Button look="quiet" title="Or hold Ctrl and turn the wheel" aria-disabled={same} onClick={change}>
        {label}
      </Button>
    );
  }

  const edge = (label: string, at: number, move: "from" | "to") => (
    <label>
      <span class="caption">{label}</span>
      <input
        type="range"
        max={places.xs.length - 1}
        value={at}
        aria-valuetext={places.name(at)}
        onInput={({ currentTarget }) => {
          view.value = places[move](view.value, currentTarget.valueAsNumber);
        }}
      />
    </label>
  );

  return (
    <>
      <header class="row">
        <Logo size={24} />
        <h1 class="truncate">{model.title}</h1>
        {places.canZoom && [zoom("Zoom in", 0.5), zoom("Zoom out", 2)]}
        <Button icon="table" aria-haspopup="dialog" onClick={() => onRows()}>
          Rows
        </Button>
        <Button icon="download" onClick={act((chart) => savePng(model, chart.png()))}>
          Save PNG
        </Button>
        <Button icon="download" onClick={act(saveSvg)}>
          Save SVG
        </Button>
      </header>
      {places.canZoom && (
        <div class="chart-window">
          {edge("From", view.value.first, "from")}
          {edge("To", view.value.last, "to")}
        </div>
      )}
      <div ref={box} class="card" role="img" aria-label={altText(shown.value)} />
    </>
  );
}
