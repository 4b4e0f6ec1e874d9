import { useSignal } from "@preact/signals";
import type { Environment, Recipe, Report, Schedule, Schedules } from "../../connector/protocol.gen";
import type { Filler } from "../../document/filler";
import { Button } from "../../ui/Button";
import { boundTo, CheckField, TextField } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { useLoaded, useTask } from "../../ui/task";
import { ReportClient } from "../client";
import { Ties } from "../Flags";
import { ChoiceFields } from "../page/ChoiceFields";
import { AlertFields, alertOf, conditionOf } from "./AlertFields";
import { cautionsAbout, choicesBehind, fitted } from "./choices";
import type { ScheduleClient } from "./client";
import { watchablesOf } from "./figures";
import { NextTimes } from "./NextTimes";
import { RhythmFields } from "./RhythmFields";
import { cronOf, rhythmOf, USUAL } from "./rhythm";

interface Props {
  client: ScheduleClient;
  report: Report;
  /** The recipe as the page last ran it, whose choices a new schedule starts with. */
  shown: Recipe;
  /** That run's, once it has ended. An alert is picked from its figures. */
  filler?: Filler;
  environments: Environment[];
  offer: Schedules;
  editing?: Schedule;
  onDone: () => void;
  onCancel: () => void;
}

export function ScheduleForm({
  client,
  report,
  shown,
  filler,
  environments,
  offer,
  editing,
  onDone,
  onCancel,
}: Props) {
  const rhythm = useSignal(editing ? rhythmOf(editing.cron) : USUAL);
  const choices = useSignal(
    fitted(editing ? (editing.choices ?? {}) : choicesBehind(shown, report.recipe), report),
  );
  const to = useSignal(editing?.to?.join(", ") ?? "");
  const webhooks = useSignal(editing?.webhooks ?? []);
  const alert = useSignal(alertOf(editing));
  const keep = useSignal(editing?.keep ?? false);
  const saving = useTask();
  const { id } = report.summary;
  const cron = cronOf(rhythm.value);
  const times = useLoaded(async () => (cron ? client.timetable(id, cron) : undefined), [cron]);
  const { key, keys } = choices.value;
  const filters = useLoaded(
    async () =>
      report.recipe.parameters?.some((one) => one.choices)
        ? new ReportClient(client.connector).filters(id, { key, keys })
        : undefined,
    [key, keys],
  );
  const cautions = cautionsAbout(choices.value, report, editing?.choices);
  const figures = filler ? watchablesOf(shown, filler) : [];

  function submit(event: Event) {
    event.preventDefault();
    saving.run(async () => {
      const condition = conditionOf(alert.value, figures);
      const recipients = { to: [to.value], webhooks: webhooks.value };
      const schedule = {
        report: id,
        cron,
        choices: choices.value,
        keep: keep.value,
        ...recipients,
        ...condition,
      };
      await client.save(schedule, editing?.id);
      onDone();
    });
  }

  return (
    <form class="stack" aria-label={editing ? "Edit schedule" : "New schedule"} onSubmit={submit}>
      <RhythmFields {...boundTo(rhythm)} />
      <div aria-live="polite">
        {times.value && <NextTimes timetable={times.value} />}
        {times.error && <p class="caption">{times.error}</p>}
      </div>
      <div class="fields">
        <ChoiceFields
          recipe={report.recipe}
          review={report.review}
          environments={environments}
          filters={filters.value}
          {...boundTo(choices)}
        />
      </div>
      {filters.error && <p class="caption">{filters.error}</p>}
      <Ties review={report.review} />
      {cautions.length > 0 && <Notice tone="warning">{cautions.join("\n")}</Notice>}
      {(offer.domains.length > 0 || editing?.to) && (
        <TextField label="Email to" {...boundTo(to)}>
          Addresses at {offer.domains.join(" or ") || "an allowed domain"}, with commas between. Each gets the
          report and its workbook.
        </TextField>
      )}
      {[...new Set([...offer.webhooks, ...(editing?.webhooks ?? [])])].map((name) => (
        <CheckField
          key={name}
          label={`Post to ${name}`}
          value={webhooks.value.includes(name)}
          onValue={(on) => {
            webhooks.value = on
              ? [...webhooks.value, name]
              : webhooks.value.filter((other) => other !== name);
          }}
        />
      ))}
      <AlertFields figures={figures} {...boundTo(alert)} />
      <div>
        <CheckField label="Keep each run that is sent" {...boundTo(keep)} />
        {keep.value && <p class="caption">Whoever may run this report on the same data can open them.</p>}
      </div>
      <footer class="stack">
        {saving.error && <Notice tone="danger">{saving.error}</Notice>}
        <div class="row end">
          <Button onClick={onCancel}>Cancel</Button>
          <Button look="primary" type="submit" aria-disabled={saving.busy}>
            Save schedule
          </Button>
        </div>
      </footer>
    </form>
  );
}
