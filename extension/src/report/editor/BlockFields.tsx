import type { ComponentChildren } from "preact";
import { ChartFields } from "../../answer/ChartFields";
import { Catalog } from "../../connector/catalog";
import type { Args, RecipeStep } from "../../connector/protocol.gen";
import { sourcesOf } from "../../connector/sources";
import { displays, fetches, queries } from "../../connector/tools";
import { Button } from "../../ui/Button";
import { CodeField } from "../../ui/CodeEditor";
import { useSQLNames } from "../../ui/code/schemas";
import { CheckField, SelectField, TextField } from "../../ui/fields";
import { periodText } from "../periods";
import { withoutIdleMeasure } from "./arrange";
import { ColumnFields } from "./ColumnFields";
import type { Desk } from "./desk";
import { FileFields } from "./FileFields";
import { lackOf, loaderOf } from "./flow";
import type { Item } from "./items";
import { MeasureFields } from "./MeasureFields";
import { withMeasure } from "./measures";
import { withAllTime, withPeriodFollowed, withStep } from "./recipe-state";
import { TextFields } from "./TextFields";

/** The fields of one block. */
export function BlockFields({ desk, item }: { desk: Desk; item: Item }) {
  const { step } = item.block;
  return step ? <StepFields desk={desk} item={item} step={step} /> : <TextFields desk={desk} item={item} />;
}

interface Props {
  desk: Desk;
  item: Item;
  step: RecipeStep;
}

function StepFields(props: Props) {
  const { desk, item, step } = props;
  const set = (change: Partial<RecipeStep>) => desk.update(withStep(desk.editing, item, change));
  if (fetches(step) && step.expected?.failed)
    return (
      <p class="caption">
        Loading <code>{step.args.dataset}</code> failed here. It is not run again, and leaves that name with
        no rows.
      </p>
    );
  const title = <TextField label="Title" value={step.title} onValue={(title) => set({ title })} />;
  if (displays(step)) return <DisplayFields {...props}>{title}</DisplayFields>;
  return (
    <>
      {step.tool === "measure" ? (
        <Measure {...props} />
      ) : step.tool === "read_file" ? (
        <FileFields args={step.args} onChange={argsSetter(props)} />
      ) : (
        <Code {...props} />
      )}
      <div class="fields">
        {title}
        {fetches(step) && (
          <TextField
            label="Dataset"
            value={step.args.dataset ?? ""}
            onValue={(dataset) => argsSetter(props)({ dataset })}
          />
        )}
      </div>
      <CheckField
        label="Show its result on the page"
        value={step.show ?? false}
        onValue={(show) => set({ show })}
      />
      <OwnPeriod {...props} />
    </>
  );
}

/** How a step once ended says nothing about other arguments. */
function argsSetter({ desk, item, step }: Props) {
  return (change: Args) =>
    desk.update(withStep(desk.editing, item, { args: { ...step.args, ...change }, expected: undefined }));
}

/** A chart, table or cards. One that shows a measure has that measure's fields first, and its own follow from them. */
function DisplayFields({ children: title, ...props }: Props & { children: ComponentChildren }) {
  const { desk, item, step } = props;
  const { items } = desk.editing;
  const blocks = items.map(({ block }) => block);
  const at = loaderOf(blocks, items.indexOf(item));
  const [loader, source] = [items[at], blocks[at]?.step];
  const measure = loader && source?.tool === "measure" && { desk, item: loader, step: source };
  const ran = desk.preview.doc?.steps.find(({ id }) => id === source?.id);
  const names = ran?.header?.columns ?? ran?.ending?.columns;
  const fields = { args: step.args, onChange: argsSetter(props) };

  function setDataset(dataset: string) {
    const next = withStep(desk.editing, item, { args: { ...step.args, dataset } });
    desk.update({ ...next, items: withoutIdleMeasure(next.items, lackOf(blocks, at) ? loader : undefined) });
  }

  return (
    <>
      {measure && <Measure {...measure} display={item} />}
      {measure && <OwnPeriod {...measure} />}
      <div class="fields">
        {title}
        <TextField
          label="Dataset"
          value={step.args.dataset ?? ""}
          suggestions={blocks.flatMap(({ step }) => (step && fetches(step) && step.args.dataset) || [])}
          onValue={setDataset}
        />
      </div>
      {step.tool === "render_chart" ? (
        <ChartFields key={JSON.stringify(source?.args.metrics)} {...fields} columns={names} />
      ) : (
        <ColumnFields {...fields} names={names} cards={step.tool === "render_cards"} />
      )}
      {!measure && <OwnPeriod {...props} />}
    </>
  );
}

function Measure({ display, ...props }: Props & { display?: Item }) {
  const { desk, item, step } = props;
  const { editing, recipe, catalogs, update } = desk;
  const catalog = catalogs.get(step.args.environment ?? recipe.environment) ?? new Catalog([]);
  return (
    <>
      <MeasureFields
        step={step}
        catalog={catalog}
        oneRow={display?.block.step?.tool === "render_cards"}
        onArgs={(change) => update(withMeasure(editing, item, change, catalog, display))}
        onAllTime={(allTime) => update(withAllTime(editing, item, allTime))}
      />
      <RunsOn {...props} />
    </>
  );
}

function Code(props: Props) {
  const { desk, item, step } = props;
  const { connector, recipe, preview } = desk;
  const isSQL = queries(step);
  const { environment: name = recipe.environment, sql = "", code = "" } = step.args;
  const source = sourcesOf(recipe).find(({ environment }) => isSQL && environment === name);
  const schema = useSQLNames(connector, source);
  const setArgs = argsSetter(props);
  const expected = item.kept && recipe.blocks.find((block) => block.step?.id === step.id)?.step?.expected;
  return (
    <>
      {isSQL ? (
        <CodeField
          label="SQL"
          language="sql"
          schema={schema}
          value={sql}
          onValue={(sql) => setArgs({ sql })}
        />
      ) : (
        <CodeField label="JavaScript" language="js" value={code} onValue={(code) => setArgs({ code })} />
      )}
      <div class="row">
        <Button look="small" icon="play" onClick={() => preview.runAgain()}>
          Try it
        </Button>
        <span class="caption">
          Read the period as <code>{isSQL ? "at >= :from AND at < :until" : "params.from"}</code>.
        </span>
      </div>
      {expected && (expected.failed || expected.columns) && (
        <p class="caption">
          {expected.failed
            ? "It failed part way, and is expected to again. What it changed before that still counts."
            : `Later steps run only if its rows have ${expected.columns?.join(", ")}.`}{" "}
          <button type="button" class="text-button" onClick={() => setArgs({})}>
            {expected.failed ? "Expect it to succeed" : "Run them with any columns"}
          </button>
        </p>
      )}
      {isSQL && <RunsOn {...props} />}
    </>
  );
}

/** A query whose environment has been removed keeps its name, so that it never runs on another unasked. */
function RunsOn({ desk: { editing, recipe, update }, item, step: { args } }: Props) {
  const names = sourcesOf(recipe).map(({ environment }) => [environment, environment]);
  const value = args.environment ?? recipe.environment;
  if (names.length === 1 && value === recipe.environment) return null;
  return (
    <SelectField
      label="Runs on"
      value={value}
      options={{ [value]: `${value} (removed)`, ...Object.fromEntries(names) }}
      onValue={(environment) => update(withStep(editing, item, { args: { ...args, environment } }))}
    />
  );
}

function OwnPeriod({ desk: { editing, update }, item, step: { args } }: Props) {
  if (!args.period) return null;
  return (
    <p class="caption">
      It has a period of its own, whatever the report's is: {periodText(args.period)}.{" "}
      <button
        type="button"
        class="text-button"
        onClick={() => update(withPeriodFollowed(editing, item), true)}
      >
        Follow the report's period
      </button>
    </p>
  );
}
