import { useSignal } from "@preact/signals";
import type { Environment, Recipe, Report, Schedule, Schedules } from "../../connector/protocol.gen";
import { allowExport, sourcesOf } from "../../connector/sources";
import type { Filler } from "../../document/filler";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import type { ScheduleClient } from "./client";
import { ScheduleCard } from "./ScheduleCard";
import { ScheduleForm } from "./ScheduleForm";
import { useSchedules } from "./useSchedules";
import { troubleOf } from "./words";
import "./schedule.css";

interface Props {
  client: ScheduleClient;
  report: Report;
  /** The recipe as the page last ran it. */
  shown: Recipe;
  /** That run's, once it has ended. */
  filler?: Filler;
  environments: Environment[];
}

/** Opens this user's schedules of a report, and says when one of them needs a look. */
export function ScheduleButton(props: Props) {
  const { value, error } = useSchedules(props.client, props.report.summary.id);
  const open = useSignal(false);
  const show = (shown: boolean) => () => {
    open.value = shown;
  };
  const schedules = value?.schedules ?? [];
  const troubled = schedules.some(troubleOf);
  const trouble = schedules.some(({ broken }) => broken) ? "Schedule broken" : "Schedule failed";
  return (
    <>
      <Button
        look={troubled ? "quiet troubled" : "quiet"}
        icon={troubled ? "alert" : "history"}
        aria-haspopup="dialog"
        onClick={show(true)}
      >
        {troubled ? trouble : schedules.length > 0 ? "Scheduled" : "Schedule"}
      </Button>
      {open.value && (
        <Dialog title="Schedules" onClose={show(false)}>
          <div class="schedules stack">
            {error && <Notice tone="danger">{error}</Notice>}
            {value && <Manager {...props} offer={value} onClose={show(false)} />}
          </div>
        </Dialog>
      )}
    </>
  );
}

function Manager({ offer, onClose, ...props }: Props & { offer: Schedules; onClose: () => void }) {
  const { schedules } = offer;
  const obstacle = obstacleTo(props) ?? offer.unavailable;
  const form = useSignal<{ editing?: Schedule } | undefined>(
    schedules.length === 0 && !obstacle ? {} : undefined,
  );
  const showForm = (wanted?: { editing?: Schedule }) => () => {
    form.value = wanted;
  };
  if (form.value) {
    const onCancel = schedules.length > 0 ? showForm() : onClose;
    return <ScheduleForm {...props} {...form.value} offer={offer} onDone={showForm()} onCancel={onCancel} />;
  }
  return (
    <>
      {schedules.map((schedule) => (
        <ScheduleCard
          key={schedule.id}
          client={props.client}
          schedule={schedule}
          onEdit={showForm({ editing: schedule })}
        />
      ))}
      {obstacle ? (
        <Notice tone="info">{obstacle}</Notice>
      ) : (
        <div class="row">
          <Button icon="plus" onClick={showForm({})}>
            Add a schedule
          </Button>
        </div>
      )}
    </>
  );
}

/** What the connector would refuse, said before the form is filled in. */
function obstacleTo({ report: { recipe }, environments }: Props): string | undefined {
  if (recipe.blocks.some(({ step }) => step?.tool === "read_file"))
    return "This report reads a file, and nobody would be there to attach it. So it cannot be scheduled.";
  if (!allowExport(environments, sourcesOf(recipe)))
    return "Exports are turned off for this report's data, and a delivery is one. Whoever runs the connector can allow them.";
  return undefined;
}
