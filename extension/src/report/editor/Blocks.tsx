import type { Recipe } from "../../connector/protocol.gen";
import { sourcesOf } from "../../connector/sources";
import { Button } from "../../ui/Button";
import { BlockEditor } from "./BlockEditor";
import { type Item, newItem, newStep } from "./items";
import { type Editing, withPeriodFollowed } from "./recipe-state";

interface Props {
  editing: Editing;
  /** What would be saved. */
  recipe: Recipe;
  onChange: (editing: Editing, checkNow?: boolean) => void;
}

export function Blocks({ editing, recipe, onChange }: Props) {
  const { items } = editing;
  const kept = items.filter((item) => item.kept);
  const setItems = (items: Item[], checkNow?: boolean) => onChange({ ...editing, items }, checkNow);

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
            number={place + 1}
            expected={recipe.blocks[place]?.step?.expected}
            onChange={(change) => setItems(items.with(at, { ...item, ...change }))}
            onFollow={() => onChange(withPeriodFollowed(editing, item), true)}
            onUp={moveTo(at - 1)}
            onDown={moveTo(at + 1)}
            onRemove={() => setItems(items.toSpliced(at, 1), item.block.text === undefined)}
          />
        );
      })}
      <div class="row">
        {add("Add text", () => newItem({ text: "" }))}
        {add("Add query", () => newStep("query", recipe))}
        {add("Add calculation", () => newStep("run_js", recipe))}
        {add("Add table", () => newStep("render_table", recipe))}
        {add("Add chart", () => newStep("render_chart", recipe))}
      </div>
    </>
  );
}
