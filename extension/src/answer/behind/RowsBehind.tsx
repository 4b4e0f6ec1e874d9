import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useContext, useEffect, useMemo } from "preact/hooks";
import type { Mark } from "../../charts/chart";
import { Connector } from "../../connector/client";
import { measureOf, metricOf } from "../../connector/measured";
import { type Behind, MaxBehindGroups, type Step } from "../../connector/protocol.gen";
import { sourcesOf } from "../../connector/sources";
import { present } from "../../document/present";
import type { Link, TableSource } from "../../offscreen/link";
import { openLink } from "../../offscreen/port-link";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { boundTo, SelectField } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { useSelected } from "../../ui/selected";
import { askInPanel } from "../../ui/selection";
import { useLoaded } from "../../ui/task";
import type { Cell } from "../../values/table";
import { spoken } from "../../values/words";
import { OpenGrid } from "../grid/Grid";
import { Composer, type Pressed, questionAbout } from "./asking";
import "./behind.css";

interface Props {
  link: Link;
  canExport: boolean;
  /** The step that shows the figure. */
  step: string;
  /** Where the figure is in a chart or table. A measure's own rows need no finding. */
  place: Mark | Cell | Omit<Pressed, "step">;
  title: string;
  onClose: () => void;
  /** What picks another figure. */
  children?: ComponentChildren;
}

/** The rows behind a figure: an approved table's own for a metric, and otherwise the dataset's. */
export function RowsBehind({ link, canExport, step, place, title, onClose, children }: Props) {
  const compose = useContext(Composer);
  const key = JSON.stringify(place);
  const { value, error } = useLoaded(async () => ({ key, ...(await find(link, step, place)) }), [key]);
  const found = value?.key === key ? value : undefined;
  const thread = link.thread.peek();
  const measure = found && measureOf(found.step, thread.steps);
  const ofMetric =
    measure && found.step.args.type !== "histogram" && found.columns.every((name) => metricOf(measure, name));

  function ask(pressed: Pressed) {
    const words = questionAbout(pressed, thread, Boolean(compose));
    onClose();
    // The dialog gives the focus back as it closes, and the message box must then take it.
    if (compose) setTimeout(() => compose(words));
    else askInPanel(words, sourcesOf(thread.investigation));
  }

  return (
    <Dialog full title="Rows behind a figure" onClose={onClose}>
      <div class="behind-tools">
        {children}
        <p class="behind-figure">{title}</p>
        <Button look="small" disabled={!found} onClick={() => found && ask(found)}>
          Ask about this
        </Button>
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
      {ofMetric ? (
        <ApprovedRows
          key={key}
          link={link}
          measure={measure}
          figure={figureOf(found, measure)}
          canExport={canExport}
        />
      ) : found?.source ? (
        <OpenGrid key={key} link={link} source={found.source} canExport={canExport} />
      ) : (
        !error && <p class="caption">Reading rows…</p>
      )}
    </Dialog>
  );
}

async function find(
  link: Link,
  id: string,
  place: Props["place"],
): Promise<Pressed & { source?: TableSource }> {
  const thread = link.thread.peek();
  const step = thread.steps.find((step) => step.id === id) as Step;
  if ("table" in place) return { step, ...place };
  const { rows, columns } = await link.madeOf(id, place);
  const source = { dataset: step.args.dataset ?? "", only: rows };
  const table = present(await link.page(source, 0, MaxBehindGroups + 1), source, thread);
  return { step, rows, columns, source, table };
}

function figureOf({ columns, rows, table }: Pressed, measure: Step): Behind {
  if (rows.length === measure.rows && rows.length > 1) return { columns };
  const keys = measure.header?.columns.filter((name) => !metricOf(measure, name)) ?? [];
  const groupOf = (row: Pressed["table"]["rows"][number]) =>
    Object.fromEntries(
      keys.flatMap((name) =>
        table.columns.includes(name) ? [[name, row[table.columns.indexOf(name)] ?? null]] : [],
      ),
    );
  return { columns, groups: table.rows.map(groupOf) };
}

interface ApprovedProps extends Pick<Props, "link" | "canExport"> {
  measure: Step;
  figure: Behind;
}

/** They are fetched by a run of their own, which goes with the dialog. */
function ApprovedRows({ link, measure, figure, canExport }: ApprovedProps) {
  const { value: run, error } = useLink(async () => {
    const { id } = link.thread.peek().investigation;
    return openLink(
      link.connection,
      (await new Connector(link.connection).behind(id, measure.id, figure)).id,
    );
  });
  const resumed = useLoaded(async () => run?.resume({ grant: false, groups: figure.groups }), [run]);
  const picked = useSignal("s1");
  const { steps, results, problem } = useSelected(() => {
    const { steps, results, problem } = run?.thread.value ?? {};
    return { steps, results, problem };
  }, [run]);
  const step = steps?.find(({ id }) => id === picked.value);
  const failure = error ?? resumed.error ?? problem?.message ?? results?.[picked.value]?.error ?? step?.error;
  return (
    <>
      {steps && steps.length > 1 && (
        <SelectField
          label="Rows of"
          options={Object.fromEntries(steps.map(({ id, title }) => [id, spoken(title)]))}
          {...boundTo(picked)}
        />
      )}
      {failure ? (
        <Notice tone="danger">{failure}</Notice>
      ) : run && step?.outcome === "ok" ? (
        <>
          <p class="caption">From the approved table {step.definitions?.at(-1)?.name}, as it is now.</p>
          <OpenGrid
            key={step.id}
            link={run}
            source={{ dataset: step.args.dataset ?? "" }}
            canExport={canExport}
          />
        </>
      ) : (
        <p class="caption">Fetching rows…</p>
      )}
    </>
  );
}

/** A link that is closed with its component, even if it opens later. */
export function useLink(open: () => Promise<Link>) {
  const opening = useMemo(open, []);
  useEffect(
    () => () =>
      void opening.then(
        (link) => link.close(),
        () => undefined,
      ),
    [],
  );
  return useLoaded(() => opening, []);
}
