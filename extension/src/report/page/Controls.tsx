import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Environment, NewRun, Recipe, Review } from "../../connector/protocol.gen";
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
  ran,
  running,
  error,
  onRun,
  onStop,
  children,
}: Props) {
  const choices = useSignal<NewRun>({});
  const schedulesChanged = useScheduleChanges().value > 0;

  function submit(event: Event) {
    event.preventDefault();
    onRun({ ...choices.value, ...keysOf(recipe, choices.value) });
  }

  return (
    <form class="controls" aria-label="Parameters" onSubmit={submit}>
      <div class="fields">
        <ChoiceFields recipe={recipe} review={review} environments={environments} {...boundTo(choices)} />
        <Button look="primary" type="submit" icon={running ? "spinner" : "refresh"} aria-disabled={running}>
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
