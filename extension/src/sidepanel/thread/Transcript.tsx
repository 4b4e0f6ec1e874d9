import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Composer } from "../../answer/behind/asking";
import { isLookUp } from "../../connector/tools";
import { Filler } from "../../document/filler";
import { typedDocument, typedSteps } from "../../document/typed";
import { HandOver } from "../../handover/HandOver";
import { Outlet } from "../../handover/outlet";
import { openReportEditor } from "../../report/open";
import { Button } from "../../ui/Button";
import { useSelected } from "../../ui/selected";
import { Share } from "../sharing/Share";
import { KeptHere, WithKept } from "./Kept";
import { LeftOut } from "./LeftOut";
import { useOutsideCalls } from "./Outside";
import { outlineOf } from "./outline";
import { Recompute } from "./Recompute";
import type { Scope } from "./scope";
import { Tail } from "./Tail";
import { TurnView } from "./TurnView";
import "./thread.css";

export function Transcript({ link, tab, panel }: Pick<Scope, "link" | "tab" | "panel">) {
  useOutsideCalls(link);
  const canExport = tab.canExport.value;
  const scope = useMemo((): Scope => {
    const revealing = signal<string>();
    const reveal = (id: string) => {
      tab.following.value = false;
      revealing.value = id;
    };
    return { link, tab, panel, canExport, reveal, revealing };
  }, [link, canExport]);

  const { entries, steps } = useSelected(
    () => ({ entries: link.thread.value.entries, steps: link.thread.value.steps }),
    [link],
  );
  const outline = useMemo(() => outlineOf(entries, steps), [entries, steps]);
  const reportable = !tab.unfinished.value && steps.some((step) => step.outcome === "ok" && !isLookUp(step));
  const hasResults = useMemo(() => typedSteps({ entries, steps }).length > 0, [entries, steps]);
  const shareable = !tab.busy.value && !tab.shared.value;

  return (
    <WithKept scope={scope}>
      <Composer.Provider value={tab.shared.value ? undefined : tab.quote}>
        {outline.turns.map((turn) => (
          <TurnView key={turn.seq} turn={turn} outline={outline} scope={scope} />
        ))}
      </Composer.Provider>
      <Tail scope={scope} />
      {tab.sources.value.some(({ tenants }) => tenants) && <LeftOut scope={scope} />}
      {canExport && hasResults && !tab.unfinished.value && (
        <div class="turn-footer">
          <HandOver
            outlet={new Outlet(typedDocument, new Filler(link), panel.connector)}
            copyLabel="Copy results"
            compact
          />
        </div>
      )}
      <KeptHere panel={panel} />
      {!tab.shared.value && <Recompute outline={outline} scope={scope} />}
      {(reportable || shareable) && (
        <div class="row">
          {reportable && (
            <Button
              look="small"
              icon="report"
              onClick={() => openReportEditor(link.thread.value.investigation.id)}
            >
              Save as report
            </Button>
          )}
          {shareable && <Share tab={tab} connector={panel.connector} />}
        </div>
      )}
    </WithKept>
  );
}
