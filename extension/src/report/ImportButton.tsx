import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Environment, Recipe } from "../connector/protocol.gen";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import type { Task } from "../ui/task";
import type { ReportClient } from "./client";
import { readRecipe } from "./file";

interface Props {
  reports: ReportClient;
  environments: Environment[];
  task: Task;
}

/** Imports a file as a private report. One from another connector may name an environment that is not here. */
export function ImportButton({ reports, environments, task }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const homeless = useSignal<Recipe>();

  async function read(input: HTMLInputElement) {
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    const recipe = await readRecipe(file);
    if (environments.some(({ name }) => name === recipe.environment)) await reports.create(recipe);
    else homeless.value = recipe;
  }

  function close() {
    homeless.value = undefined;
  }

  function place(recipe: Recipe, environment: string) {
    close();
    void task.run(() => reports.create({ ...recipe, environment }));
  }

  const recipe = homeless.value;
  return (
    <>
      <Button look="small" icon="upload" disabled={task.busy} onClick={() => picker.current?.click()}>
        Import
      </Button>
      <input
        ref={picker}
        type="file"
        accept=".json,application/json"
        hidden
        onChange={({ currentTarget }) => task.run(() => read(currentTarget))}
      />
      {recipe && (
        <Dialog title="Choose an environment" onClose={close}>
          <div class="stack">
            <p>
              This report was made for “{String(recipe.environment ?? "")}”, which you do not have. Run it on:
            </p>
            <div class="row">
              {environments.map(({ name }) => (
                <Button key={name} icon="database" onClick={() => place(recipe, name)}>
                  {name}
                </Button>
              ))}
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
