import { useSignal } from "@preact/signals";
import type { Args, Step } from "../connector/protocol.gen";
import { typedChart } from "../connector/typed";
import type { Link } from "../offscreen/link";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { boundTo, TextField } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { useLoaded, useTask } from "../ui/task";
import { spoken } from "../values/words";
import { ChartFields } from "./ChartFields";

/** A change is an edit of the chart's step, so every later run, file and report has it. */
export function ChangeChart({ link, step, onClose }: { link: Link; step: Step; onClose: () => void }) {
  const args = useSignal(step.args);
  const title = useSignal(step.title_template ?? step.title);
  const drawing = useTask();
  const { dataset = "" } = step.args;
  const { value: columns, error } = useLoaded(async () => (await link.page({ dataset }, 0, 0)).columns, []);
  const { steps } = link.thread.peek();
  const since = steps.slice(steps.indexOf(step) + 1);
  const replays = since.some(
    (later) => later.tool === "run_js" || (later.header && later.args.dataset === dataset),
  );

  function change(part: Args) {
    const [before, after] = [captionOf(args.value), captionOf({ ...args.value, ...part })];
    // A format belongs to its columns: a count must not be drawn as money.
    const format = part.y && !part.y.includes(args.value.y?.[0] ?? "") ? undefined : args.value.format;
    args.value = { ...args.value, format, ...part };
    // The old title may name columns that have gone.
    if (before !== after) title.value = after;
  }

  async function draw() {
    await link.redraw(`${typedChart(args.value)} # ${title.value}`, step.id);
    await link.settled();
    const { steps, results, problem } = link.thread.peek();
    const edit = steps.findLast(({ edited }) => edited);
    if (edit?.outcome !== "ok")
      throw new Error(problem?.message ?? results[edit?.id ?? ""]?.error ?? edit?.error);
    onClose();
  }

  const failure = drawing.error ?? (replays ? undefined : error);
  return (
    <Dialog title="Change chart" onClose={onClose}>
      <form
        class="change-chart"
        onSubmit={(event) => {
          event.preventDefault();
          void drawing.run(draw);
        }}
      >
        {(columns || error) && <ChartFields args={args.value} columns={columns} onChange={change} />}
        <TextField label="Title" {...boundTo(title)} />
        {replays && (
          <p class="caption">A later step may have changed {dataset}, so all the steps will run again.</p>
        )}
        {failure && <Notice tone="danger">{failure}</Notice>}
        <Button type="submit" look="primary" icon={drawing.busy ? "spinner" : undefined}>
          Draw
        </Button>
      </form>
    </Dialog>
  );
}

function captionOf({ x, y = [], y2 = [], series }: Args): string {
  return spoken(`${[...y, ...y2].join(", ") || "count"} by ${x}${series ? ` and ${series}` : ""}`);
}
