import { useSignal } from "@preact/signals";
import { useContext } from "preact/hooks";
import type { DrawnChart, Mark } from "../charts/chart";
import type { Link } from "../offscreen/link";
import { Button } from "../ui/Button";
import { Composer } from "./behind/asking";
import { MarkRows } from "./behind/MarkRows";
import { ChangeChart } from "./ChangeChart";
import { ChartImage, pictureOnScreen } from "./ChartImage";
import { savePng } from "./savePng";
import "./chart-card.css";

interface Props {
  chart: DrawnChart;
  link: Link;
  canExport: boolean;
  step: string;
}

/** A chart's picture. A press on a mark shows its rows, and anywhere else opens it full size. It needs no chart library. */
export function ChartCard({ chart, link, canExport, step }: Props) {
  const opened = useSignal<{ pressed?: Mark } | "change">();
  const show = (what: typeof opened.value) => () => {
    opened.value = what;
  };
  const { investigation, steps } = link.thread.peek();
  const changeable = useContext(Composer) && steps.find(({ id }) => id === step);
  const open = () =>
    chrome.tabs.create({
      url: `chart.html?${new URLSearchParams({ investigation: investigation.id, step })}`,
    });

  async function press({ target, offsetX, offsetY }: MouseEvent) {
    if (!(target instanceof HTMLImageElement)) return open();
    const { width } =
      [chart.narrow, chart.wide].find(({ light, dark }) => [light, dark].includes(target.currentSrc)) ??
      chart.wide;
    const scale = width / target.clientWidth;
    const pressed = await link.markAt(step, width, [offsetX * scale, offsetY * scale]);
    return pressed ? show({ pressed })() : open();
  }

  return (
    <figure class="chart-card card">
      <button type="button" class="chart-picture" title="Press a bar or point for its rows" onClick={press}>
        <ChartImage chart={chart} />
      </button>
      <div class="chart-actions">
        <Button look="quiet small" aria-haspopup="dialog" onClick={show({})}>
          Rows
        </Button>
        {changeable && (
          <Button look="quiet small" aria-haspopup="dialog" onClick={show("change")}>
            Change
          </Button>
        )}
        <Button look="quiet small" icon="expand" onClick={open}>
          Full size
        </Button>
        <Button
          look="quiet small"
          icon="download"
          onClick={() => savePng(chart.model, pictureOnScreen(chart).light)}
        >
          Save PNG
        </Button>
      </div>
      {opened.value === "change"
        ? changeable && <ChangeChart link={link} step={changeable} onClose={show(undefined)} />
        : opened.value && (
            <MarkRows
              {...{ link, canExport, step }}
              model={chart.model}
              {...opened.value}
              onClose={show(undefined)}
            />
          )}
    </figure>
  );
}
