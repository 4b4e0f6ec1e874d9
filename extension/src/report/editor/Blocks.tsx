import { Catalog } from "../../connector/catalog";
import type { Connector } from "../../connector/client";
import type { Recipe } from "../../connector/protocol.gen";
import { sourcesOf } from "../../connector/sources";
import { Button } from "../../ui/Button";
import { useLoaded } from "../../ui/task";
import { BlockEditor } from "./BlockEditor";
import { type Item, newItem, newStep } from "./items";
import { type Editing, withAllTime, withPeriodFollowed } from "./recipe-state";

interface Props {
  connector: Connector;
  editing: Editing;
  /** What would be saved. */
  recipe: Recipe;
  onChange: (editing: Editing, checkNow?: boolean) => void;
}

export function Blocks({ connector, editing, recipe, onChange }: Props) {
  const { items } = editing;
  const kept = items.filter((item) => item.kept);
  const setItems = (items: Item[], checkNow?: boolean) => onChange({ ...editing, items }, checkNow);

  const environments = sourcesOf(recipe).map(({ environment }) => environment);
  const catalogOf = async (name: string) =>
    [name, new Catalog((await connector.definitions(name)).definitions)] as const;
  const catalogs = useLoaded(
    async () => new Map(await Promise.all(environments.map(catalogOf))),
    [environments.join()],
  ).value;
  const hasMetrics = [...(catalogs?.values() ?? [])].some(({ metrics }) => metrics.length > 0);

  const add = (label: string, make: () => Item) => (
    <Button look="small" icon="plus" onClick={() => setItems([...items, make()])}>
      {label}
    </Button>
  );

  return (
    <>
      {items.map((item, at) => {
        const moveTo = (to: number) =>
          to in items ? () => setItems(items.toSpliced(at, 1).toSpliced(to, 0, item)) : undefined;
        const place = kept.indexOf(item);
        return (
          <BlockEditor
            key={item.key}
            item={item}
            sources={sourcesOf(recipe)}
            catalog={catalogs?.get(item.block.step?.args.environment ?? recipe.environment)}
            number={place + 1}
            expected={recipe.blocks[place]?.step?.expected}
            onChange={(change) => setItems(items.with(at, { ...item, ...change }))}
            onFollow={() => onChange(withPeriodFollowed(editing, item), true)}
            onAllTime={(allTime) => onChange(withAllTime(editing, item, allTime))}
            onUp={moveTo(at - 1)}
            onDown={moveTo(at + 1)}
            onRemove={() => setItems(items.toSpliced(at, 1), item.block.text === undefined)}
          />
        );
      })}
      <div class="row">
        {add("Add text", () => newItem({ text: "" }))}
        {hasMetrics && add("Add measure", () => newStep("measure", recipe))}
        {add("Add query", () => newStep("query", recipe))}
        {add("Add calculation", () => newStep("run_js", recipe))}
        {add("Add table", () => newStep("render_table", recipe))}
        {add("Add chart", () => newStep("render_chart", recipe))}
      </div>
    </>
  );
}
