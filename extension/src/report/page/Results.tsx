import { useMemo } from "preact/hooks";
import { DocumentView } from "../../answer/DocumentView";
import { Method } from "../../answer/Method";
import type { NewRun } from "../../connector/protocol.gen";
import { sourcesOf, spelledOut } from "../../connector/sources";
import { leftOutOf, someOf } from "../../connector/tenant";
import { asOf } from "../../document/byline";
import type { RunDocument } from "../../document/document";
import { reportDocument } from "../../document/report";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { useSelected } from "../../ui/selected";
import { askInPanel } from "../../ui/selection";
import type { LiveRun } from "./useRun";

interface Props {
  run: LiveRun;
  running: boolean;
  canExport: boolean;
  onRun: (choices: NewRun) => void;
}

/** One run of a report. */
export function Results({ run, running, canExport, onRun }: Props) {
  const { link, filler } = run;
  const doc = reportDocument({ ...run, running }, filler);
  const medium = useMemo(() => ({ controls: { link, canExport } }), [link, canExport]);
  const { problem } = useSelected(() => ({ problem: link.thread.value.problem }), [link]);
  const mendable = doc.blocks.some((block) => block.kind === "result" && block.shows.kind === "failure");
  return (
    <>
      <Byline doc={doc} />
      <div class="results">
        {problem && <Notice tone="danger">{problem.message}</Notice>}
        <DocumentView doc={doc} medium={medium} />
        {!running && <GoOnWithout doc={doc} choices={run.choices} onRun={onRun} />}
        {mendable && !running && (
          <p class="caption">If the database has changed, the report’s owner can mend it with Edit.</p>
        )}
      </div>
      <AskAbout doc={doc} />
      <Method investigation={doc.investigation} steps={doc.steps} />
    </>
  );
}

function GoOnWithout({ doc, choices, onRun }: { doc: RunDocument; choices: NewRun } & Pick<Props, "onRun">) {
  const failed = [...new Set(doc.steps.flatMap(({ tenants }) => tenants?.failed ?? []))];
  if (failed.length === 0) return null;
  const left_out = [...leftOutOf(doc.steps), ...failed];
  const tenants = Object.fromEntries(
    sourcesOf(doc.investigation).map(({ environment }) => [environment, { left_out }]),
  );
  return (
    <div class="row">
      <Button look="small" onClick={() => onRun({ ...choices, tenants })}>
        Go on without {someOf(failed)}
      </Button>
    </div>
  );
}

function AskAbout({ doc: { title, facts, investigation } }: { doc: RunDocument }) {
  const period = facts.find(([name]) => name === "Period")?.[1];
  const words = `About the report “${title}”${period ? ` for ${period}` : ""}:`;
  return (
    <div class="ask-about">
      <Button look="small" onClick={() => askInPanel(words, sourcesOf(investigation))}>
        Ask about this report
      </Button>
    </div>
  );
}

/** Under the controls, most facts need no name. */
function Byline({ doc }: { doc: RunDocument }) {
  const sources = sourcesOf(doc.investigation);
  const spelled = sources.length + sources.filter(({ key }) => key).length;
  const facts = doc.facts
    .slice(spelled)
    .map(([name, value]) => (name === "File" || name === "Period" ? value : `${name}: ${value}`));
  return (
    <p class="byline caption" role="status">
      Run <time dateTime={doc.at}>{asOf(doc)}</time> · {[...sources.map(spelledOut), ...facts].join(" · ")}
    </p>
  );
}
