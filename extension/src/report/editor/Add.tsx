import { useSignal } from "@preact/signals";
import { tools } from "../../connector/protocol.gen";
import { fetches } from "../../connector/tools";
import { Button } from "../../ui/Button";
import { boundTo, TextField } from "../../ui/fields";
import type { Desk } from "./desk";
import { type Item, newItem, newStep } from "./items";
import { type Display, newMeasured } from "./measures";
import { filtersOnOffer } from "./page-filters";
import { withPageFilter } from "./recipe-state";

interface Props {
  desk: Desk;
  /** Absent when there is no model to ask. */
  onAsk?: (request: string) => void;
}

/** The ways to put something on the page. A new block goes at the end, with its fields open. */
export function Add({ desk: { editing, recipe, catalogs, sheet, update }, onAsk }: Props) {
  const request = useSignal("");
  const hasMetrics = [...catalogs.values()].some(({ metrics }) => metrics.length > 0);
  const filters = filtersOnOffer(recipe, catalogs);

  const adding = (what: string, make: () => Item[]) => (
    <Button
      look="small"
      icon="plus"
      aria-label={`Add ${what.toLowerCase()}`}
      onClick={() => {
        const added = make();
        update({ ...editing, items: [...editing.items, ...added] });
        sheet.value = added.at(-1)?.key;
      }}
    >
      {what}
    </Button>
  );
  const step = (tool: "measure" | "query" | "run_js") => () => [newItem({ step: newStep(tool, recipe) })];
  const display = (tool: Display) => () => {
    if (hasMetrics) return newMeasured(tool, recipe);
    const blank = newStep(tool, recipe);
    const dataset = recipe.blocks.findLast(({ step }) => step && fetches(step))?.step?.args.dataset;
    return [
      newItem({ step: { ...blank, title: tools[tool]?.noun ?? "", args: { ...blank.args, dataset } } }),
    ];
  };

  function addFilter({ value }: HTMLSelectElement) {
    const filter = filters.find(({ name }) => name === value);
    if (filter) update(withPageFilter(editing, filter, catalogs));
  }

  function ask(event: Event) {
    event.preventDefault();
    if (request.value.trim()) onAsk?.(request.value.trim());
  }

  return (
    <section class="adding stack" aria-label="Add">
      <h2>Add</h2>
      <div class="row">
        {adding("Card", display("render_cards"))}
        {adding("Chart", display("render_chart"))}
        {adding("Table", display("render_table"))}
        {hasMetrics && adding("Metric", step("measure"))}
        {adding("Text", () => [newItem({ text: "" })])}
        {filters.length > 0 && (
          <select
            aria-label="Filter this page by"
            value=""
            onChange={({ currentTarget }) => addFilter(currentTarget)}
          >
            <option value="">Filter this page by…</option>
            {filters.map(({ name, label }) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        )}
        {adding("Query", step("query"))}
        {adding("Calculation", step("run_js"))}
      </div>
      {!hasMetrics && catalogs.size > 0 && (
        <p class="caption">
          No metric is approved for {recipe.environment} yet, so start with a query. Metrics are under
          Definitions, in the panel.
        </p>
      )}
      {onAsk && (
        <>
          <form class="fields" onSubmit={ask}>
            <TextField label="Or ask for a change" placeholder="Add refunds by month" {...boundTo(request)} />
            <Button type="submit" aria-haspopup="dialog">
              Ask
            </Button>
          </form>
          <p class="caption">
            The model is sent the steps and text, and none of their results. You see its change first.
          </p>
        </>
      )}
    </section>
  );
}
