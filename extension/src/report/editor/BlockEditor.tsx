import { ChartFields } from "../../answer/ChartFields";
import type { Catalog } from "../../connector/catalog";
import { type Args, type Ending, type RecipeStep, type Source, tools } from "../../connector/protocol.gen";
import { displays, fetches, queries } from "../../connector/tools";
import { IconButton } from "../../ui/Button";
import { CheckField, SelectField, TextField } from "../../ui/fields";
import { periodText } from "../periods";
import { FileFields } from "./FileFields";
import type { Item } from "./items";
import { MeasureFields } from "./MeasureFields";
import { TableFields } from "./TableFields";

interface Props {
  item: Item;
  sources: Source[];
  /** That of its step's environment. */
  catalog?: Catalog;
  /** Its place among the blocks that will be saved, by which the connector's errors name it. */
  number: number;
  /** How its step is expected to end, as that will be saved. */
  expected?: Ending;
  onChange: (change: Partial<Item>) => void;
  onFollow: () => void;
  onAllTime: (allTime: boolean) => void;
  onUp?: () => void;
  onDown?: () => void;
  onRemove: () => void;
}

export function BlockEditor({
  item: { block, kept, typed, rewritten },
  sources,
  catalog,
  number,
  expected,
  onChange,
  onFollow,
  onAllTime,
  onUp,
  onDown,
  onRemove,
}: Props) {
  const { step, reset, text = "" } = block;
  const name = step
    ? `${tools[step.tool]?.noun ?? step.tool} ${step.id}`
    : reset
      ? "Reset"
      : kept
        ? "Text"
        : "Text, left out";
  return (
    <fieldset class={kept ? "card stack" : "card stack dropped"} aria-label={name}>
      <div class="block-heading">
        {kept && <span class="block-number">{number}</span>}
        <h3>{name}</h3>
        <IconButton look="quiet small" icon="up" label="Move up" aria-disabled={!onUp} onClick={onUp} />
        <IconButton
          look="quiet small"
          icon="down"
          label="Move down"
          aria-disabled={!onDown}
          onClick={onDown}
        />
        <IconButton look="quiet small" icon="trash" label="Remove" onClick={onRemove} />
      </div>
      {reset ? (
        <p class="caption">The sandbox was emptied here, so the steps below know nothing of those above.</p>
      ) : step ? (
        <StepFields
          step={{ ...step, expected }}
          sources={sources}
          catalog={catalog}
          onAllTime={onAllTime}
          onChange={(change) =>
            onChange({
              block: { ...block, step: { ...step, ...change } },
              rewritten: rewritten || (Boolean(change.args) && !fetches(step)),
            })
          }
        />
      ) : (
        <textarea
          aria-label="Text"
          placeholder="Markdown. Cite a figure as {{s2.total|money:USD}}, so that it stays current."
          value={text}
          onInput={({ currentTarget }) => onChange({ block: { ...block, text: currentTarget.value } })}
        />
      )}
      {step?.args.period && (
        <p class="caption">
          It has a period of its own, whatever the report's is: {periodText(step.args.period)}.{" "}
          <button type="button" class="text-button" onClick={onFollow}>
            Follow the report's period
          </button>
        </p>
      )}
      {typed && (
        <div class="row">
          <CheckField label="Keep this text" value={kept} onValue={(kept) => onChange({ kept })} />
          <span class="caption">
            {typed.length > 0
              ? `These are written in by hand, and will not update: ${typed.join(", ")}`
              : "It cites no figure, so it may not hold for later data."}
          </span>
        </div>
      )}
    </fieldset>
  );
}

function StepFields({
  step,
  sources,
  catalog,
  onAllTime,
  onChange,
}: Pick<Props, "sources" | "catalog" | "onAllTime"> & {
  step: RecipeStep;
  onChange: (change: Partial<RecipeStep>) => void;
}) {
  const { tool, title, args, expected, show = false } = step;
  // How it once ended says nothing about other code.
  const setArgs = (change: Args) => onChange({ args: { ...args, ...change }, expected: undefined });
  const showField = (
    <CheckField label="Show its result on the page" value={show} onValue={(show) => onChange({ show })} />
  );
  const source = tool === "query" ? "sql" : "code";
  if (fetches(step) && expected?.failed) {
    return (
      <p class="caption">
        A {tools[tool]?.noun.toLowerCase()} for <code>{args.dataset}</code> failed here. It is not run again,
        and leaves that name with no rows.
      </p>
    );
  }
  return (
    <>
      <div class="fields">
        <TextField required label="Title" value={title} onValue={(title) => onChange({ title })} />
        {tool !== "run_js" && (
          <TextField label="Dataset" value={args.dataset ?? ""} onValue={(dataset) => setArgs({ dataset })} />
        )}
        {queries(step) && (sources.length > 1 || args.environment) && (
          <SourceField
            sources={sources}
            value={args.environment}
            onValue={(environment) => onChange({ args: { ...args, environment } })}
          />
        )}
      </div>
      {tool === "render_table" ? (
        <TableFields args={args} onChange={setArgs} />
      ) : tool === "measure" ? (
        <>
          <MeasureFields step={step} catalog={catalog} onArgs={setArgs} onAllTime={onAllTime} />
          {showField}
        </>
      ) : tool === "read_file" ? (
        <>
          <FileFields args={args} onChange={setArgs} />
          {showField}
        </>
      ) : displays(step) ? (
        <ChartFields args={args} onChange={setArgs} />
      ) : (
        <>
          <textarea
            class="source"
            aria-label={tool === "query" ? "SQL" : "JavaScript"}
            spellcheck={false}
            required
            value={args[source] ?? ""}
            onInput={({ currentTarget }) => setArgs({ [source]: currentTarget.value })}
          />
          {expected && (
            <p class="caption">
              {expected.failed
                ? "It failed part way, and is expected to again. What it changed before that still counts."
                : `Later steps run only if its rows have ${expected.columns?.join(", ")}.`}{" "}
              <button type="button" class="text-button" onClick={() => setArgs({})}>
                Remove this condition
              </button>
            </p>
          )}
          {showField}
        </>
      )}
    </>
  );
}

interface SourceProps {
  sources: Source[];
  value?: string;
  onValue: (environment: string) => void;
}

/** A query whose environment has been removed keeps its name, so that it never runs on another unasked. */
function SourceField({ sources, value = sources[0]?.environment ?? "", onValue }: SourceProps) {
  const names = Object.fromEntries(sources.map(({ environment }) => [environment, environment]));
  return (
    <SelectField
      label="Runs on"
      value={value}
      options={{ [value]: `${value} (removed)`, ...names }}
      onValue={onValue}
    />
  );
}
