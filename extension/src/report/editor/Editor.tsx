import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Draft, Environment, Recipe } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { Bar } from "../Bar";
import { BlockEditor } from "./BlockEditor";
import { type Item, itemsOf, newItem, newStep } from "./items";
import { Settings } from "./Settings";
import "./editor.css";

interface Props {
  draft: Draft;
  environments: Environment[];
  onSave: (recipe: Recipe) => Promise<void>;
  onCancel: () => void;
}

export function Editor({ draft, environments, onSave, onCancel }: Props) {
  const state = useSignal({ recipe: draft.recipe, items: itemsOf(draft), edited: false });
  const saving = useTask();
  const { recipe, items } = state.value;
  const kept = items.filter((item) => item.kept);

  useEffect(() => {
    document.title = "Edit report – Reckon";
    const warn = (event: Event) => state.peek().edited && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, []);

  function setRecipe(change: Partial<Recipe>) {
    state.value = { items, recipe: { ...recipe, ...change }, edited: true };
  }

  function setItems(items: Item[]) {
    state.value = { items, recipe, edited: true };
  }

  function save(event: Event) {
    event.preventDefault();
    void saving.run(() => onSave({ ...recipe, blocks: kept.map(({ block }) => block) }));
  }

  const add = (label: string, make: () => Item) => (
    <Button look="small" icon="plus" onClick={() => setItems([...items, make()])}>
      {label}
    </Button>
  );

  return (
    <>
      <Bar>
        <Button look="quiet" onClick={onCancel}>
          Cancel
        </Button>
        <Button look="primary" type="submit" form="editor" disabled={saving.busy}>
          Save report
        </Button>
        {saving.error && <Notice tone="danger">{saving.error}</Notice>}
      </Bar>
      <main class="sheet">
        <form id="editor" class="editor stack" onSubmit={save}>
          <div>
            <h1>Edit report</h1>
            <p class="muted">A report keeps these steps and this text, and none of their results.</p>
          </div>
          {draft.notes.length > 0 && <Notice tone="warning">{draft.notes.join("\n")}</Notice>}
          <Settings recipe={recipe} environments={environments} onChange={setRecipe} />
          <h2>Content</h2>
          {items.map((item, at) => {
            const moveTo = (to: number) =>
              to in items ? () => setItems(items.toSpliced(at, 1).toSpliced(to, 0, item)) : undefined;
            return (
              <BlockEditor
                key={item.key}
                item={item}
                number={kept.indexOf(item) + 1}
                onChange={(change) => setItems(items.with(at, { ...item, ...change }))}
                onUp={moveTo(at - 1)}
                onDown={moveTo(at + 1)}
                onRemove={() => setItems(items.toSpliced(at, 1))}
              />
            );
          })}
          <div class="row">
            {add("Add text", () => newItem({ text: "" }))}
            {add("Add query", () => newStep("query", items))}
            {add("Add calculation", () => newStep("run_js", items))}
            {add("Add chart", () => newStep("render_chart", items))}
          </div>
        </form>
      </main>
    </>
  );
}
