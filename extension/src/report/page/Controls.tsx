import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Environment, NewRun, Recipe, Review, RunFilter } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { boundTo } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { Ties } from "../Flags";
import { Breaks } from "../schedule/Breaks";
import { useScheduleChanges } from "../schedule/useSchedules";
import { ChoiceFields, keysOf } from "./ChoiceFields";

interface Props {
  recipe: Recipe;
  review?: Review;
  environments: Environment[];
  filters?: RunFilter[];
  /** Whether picking from a drop-down runs it. */
  runsOnPick: boolean;
  ran: boolean;
  running: boolean;
  error?: string;
  onRun: (choices: NewRun) => void;
  onStop: () => void;
  children: ComponentChildren;
}

/** The next run's tenants, period and values: the last run's, with what the user has changed. */
export function Controls({
  recipe,
  review,
  environments,
  filters,
  runsOnPick,
  ran,
  running,
  error,
  onRun,
  onStop,
  children,
}: Props) {
  const choices = useSignal<NewRun>({});
  const schedulesChanged = useScheduleChanges().value > 0;

  const run = () => onRun({ ...choices.value, ...keysOf(recipe, choices.value) });

  function submit(event: Event) {
    event.preventDefault();
    if (!running) run();
  }

  return (
    <form class="controls" aria-label="Parameters" onSubmit={submit}>
      <div class="fields">
        <ChoiceFields
          recipe={recipe}
          review={review}
          environments={environments}
          filters={filters}
          onPick={runsOnPick ? run : undefined}
          {...boundTo(choices)}
        />
        <Button
          look={ran ? undefined : "primary"}
          type="submit"
          icon={running ? "spinner" : "refresh"}
          aria-disabled={running}
        >
          {ran || running ? "Run again" : "Run"}
        </Button>
        {running && (
          <Button icon="stop" onClick={onStop}>
            Stop
          </Button>
        )}
      </div>
      <Ties review={review} />
      {!schedulesChanged && <Breaks review={review} heading="Saving has broken" />}
      {children}
      {error && <Notice tone="danger">{error}</Notice>}
    </form>
  );
}
