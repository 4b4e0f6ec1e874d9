import { useSignal } from "@preact/signals";
import type { Schedule, ScheduleRun } from "../../connector/protocol.gen";
import { KeptLink } from "../../handover/kept/KeptList";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Icon, type IconName } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { Sentence } from "../../ui/Sentence";
import { useTask } from "../../ui/task";
import { spoken } from "../../values/words";
import { periodText } from "../periods";
import type { ScheduleClient } from "./client";
import { NextTimes } from "./NextTimes";
import { circumstances, faultsOf, isUnderWay, outcomeOf, troubleOf } from "./words";

const FIRST_RUNS = 3;
const ICONS: Record<ScheduleRun["outcome"], IconName> = {
  waiting: "spinner",
  running: "spinner",
  delivered: "check",
  quiet: "skip",
  failed: "alert",
};

interface Props {
  client: ScheduleClient;
  schedule: Schedule;
  onEdit: () => void;
}

export function ScheduleCard({ client, schedule, onEdit }: Props) {
  const { id, timetable, to = [], webhooks = [], choices = {}, note, stopped, broken, runs } = schedule;
  const { condition, words, once, keep } = schedule;
  const task = useTask();
  const all = useSignal(false);
  const running = runs.some(isUnderWay);
  const facts = [
    choices.key,
    ...Object.values(choices.keys ?? {}),
    choices.period && periodText(choices.period),
    ...Object.entries(choices.values ?? {}).map(([name, value]) => `${spoken(name)}: ${value}`),
    keep && "Each run that is sent is kept",
  ].filter(Boolean);

  return (
    <section class="schedule card" aria-label={timetable.words}>
      <h3>{timetable.words}</h3>
      <p>
        To {[...to, ...webhooks].join(", ")}
        {condition && (
          <>
            , only if {words ? condition : <code>{condition}</code>}
            {once && ", when that starts to hold"}
          </>
        )}
      </p>
      {facts.length > 0 && <p class="caption">{facts.join(" · ")}</p>}
      <NextTimes timetable={timetable} />
      {note && <Notice tone="warning">{note}</Notice>}
      {stopped && (
        <Notice tone="warning">{`Stopped. ${stopped} To start it again, edit and save it.`}</Notice>
      )}
      {broken && !stopped && <Notice tone="warning">{troubleOf(schedule)}</Notice>}
      {runs.length > 0 && (
        <ul class="runs" aria-label="Past runs" aria-live="polite">
          {(all.value ? runs : runs.slice(0, FIRST_RUNS)).map((run) => (
            <li key={run.id} class={run.outcome}>
              <Icon name={ICONS[run.outcome]} size={14} />
              <p>
                <b>{outcomeOf(run)}</b> <span class="muted">{circumstances(run, timetable.timezone)}</span>{" "}
                {run.kept && <KeptLink id={run.kept}>Open</KeptLink>}
              </p>
              {faultsOf(run).map((fault) => (
                <p key={fault}>
                  <Sentence text={fault} />
                </p>
              ))}
            </li>
          ))}
        </ul>
      )}
      {task.error && <Notice tone="danger">{task.error}</Notice>}
      <div class="row">
        {!stopped && (
          <Button
            look="small"
            icon="play"
            aria-disabled={running}
            onClick={() => running || task.run(() => client.run(id))}
          >
            Run now
          </Button>
        )}
        <Button look="quiet small" icon="edit" onClick={onEdit}>
          Edit
        </Button>
        <RemoveSchedule client={client} schedule={schedule} />
        {runs.length > FIRST_RUNS && (
          <Button
            look="quiet small"
            icon="history"
            onClick={() => {
              all.value = !all.value;
            }}
          >
            {all.value ? "Fewer runs" : "More runs"}
          </Button>
        )}
      </div>
    </section>
  );
}

export function RemoveSchedule({ client, schedule }: Omit<Props, "onEdit">) {
  const asking = useSignal(false);
  const ask = (open: boolean) => () => {
    asking.value = open;
  };
  return (
    <>
      <Button look="quiet small" icon="trash" aria-haspopup="dialog" onClick={ask(true)}>
        Remove
      </Button>
      {asking.value && (
        <Confirm
          title="Remove this schedule?"
          verb="Remove schedule"
          action={() => client.remove(schedule.id)}
          onClose={ask(false)}
        >
          “{schedule.title}” will no longer be sent by it. Its recipients are not told.
        </Confirm>
      )}
    </>
  );
}
