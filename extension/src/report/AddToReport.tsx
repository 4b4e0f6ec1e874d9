import { useSignal } from "@preact/signals";
import type { Connector } from "../connector/client";
import { displays } from "../connector/tools";
import { figuresOf, type RunDocument } from "../document/document";
import { originOf } from "../document/editions";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { CheckField } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { useLoaded, useTask } from "../ui/task";
import { ReportClient } from "./client";
import { addition } from "./editor/addition";
import { openAddition } from "./open";
import { Reports } from "./ReportList";

interface Props {
  connector: Connector;
  doc: RunDocument;
}

/** Puts a document's charts, tables or cards on one of the user's reports, which opens in its editor. */
export function AddToReport({ connector, doc }: Props) {
  const isOpen = useSignal(false);
  const toggle = () => {
    isOpen.value = !isOpen.value;
  };
  const titles = new Map<string, string>();
  for (const { kind, reference, step: id } of figuresOf(doc)) {
    const step = doc.steps.find((step) => step.id === id);
    if (!step || (kind !== "table" && kind !== "chart")) continue;
    titles.set(
      displays(step) ? `{{${originOf(step)}}}` : reference.replace(/s\d+/, originOf(step)),
      step.title,
    );
  }
  if (titles.size === 0) return null;
  return (
    <>
      <Button look="quiet small" icon="plus" aria-haspopup="dialog" onClick={toggle}>
        Add to report
      </Button>
      {isOpen.value && (
        <Chooser connector={connector} doc={doc} titles={titles} onClose={() => isOpen.value && toggle()} />
      )}
    </>
  );
}

function Chooser({
  connector,
  doc,
  titles,
  onClose,
}: Props & { titles: Map<string, string>; onClose: () => void }) {
  const client = new ReportClient(connector);
  const chosen = useSignal([...titles.keys()]);
  const adding = useTask();
  const { value, error } = useLoaded(() => Promise.all([connector.session(), client.list()]), []);
  const user = value?.[0].user ?? "";
  const own = value?.[1].reports.filter(({ owner }) => owner === user);

  /** It is tried here first, so that a refusal comes where another report can be chosen. */
  async function addTo(id: string) {
    if (chosen.value.length === 0) throw new Error("Tick what you want to add.");
    await addition(client, (await client.get(id)).recipe, doc.investigation.id, chosen.value);
    openAddition(id, doc.investigation.id, chosen.value);
    onClose();
  }

  return (
    <Dialog title="Add to report" onClose={onClose}>
      <div class="report-list stack">
        <div>
          {Array.from(titles, ([reference, title]) => (
            <CheckField
              key={reference}
              label={title}
              value={chosen.value.includes(reference)}
              onValue={(on) => {
                chosen.value = on
                  ? [...chosen.value, reference]
                  : chosen.value.filter((other) => other !== reference);
              }}
            />
          ))}
        </div>
        {(adding.error ?? error) && <Notice tone="danger">{adding.error ?? error}</Notice>}
        {own?.length === 0 && <p>You have no report of your own yet. Choose Save as report to start one.</p>}
        {own && own.length > 0 && (
          <Reports reports={own} user={user} onPick={(id) => adding.run(() => addTo(id))} />
        )}
      </div>
    </Dialog>
  );
}
