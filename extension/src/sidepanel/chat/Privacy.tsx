import { useSignal } from "@preact/signals";
import { EveryTenant, type Privacy } from "../../connector/protocol.gen";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { CheckField } from "../../ui/fields";
import { formatBytes } from "../../values/words";
import type { Tab } from "../tab";
import { termsOf } from "../terms";

const levels: Record<Privacy, { name: string; gist: string; reads: string }> = {
  rows: {
    name: "Rows",
    gist: "model sees rows",
    reads:
      "The schema, summaries of results, small computed values and, when it asks, a result of up to 200 rows.",
  },
  summaries: {
    name: "Summaries",
    gist: "model sees samples",
    reads: "The schema, each result's row count and five sample rows, and small computed values.",
  },
  sealed: {
    name: "Sealed",
    gist: "sealed from model",
    reads: "The schema, row counts and whether each step worked. No cell and no computed value.",
  },
};

const groups = new Map([
  ["@personal", "columns whose names look personal, such as email"],
  ["@secret", "columns whose names look secret, such as password"],
]);

function inWords(entries: string[]): string {
  const names = entries.filter((entry) => !groups.has(entry)).join(", ");
  const grouped = [...groups].filter(([entry]) => entries.includes(entry)).map(([, words]) => words);
  return [names, ...grouped].filter(Boolean).join(", or of ");
}

/** Names the environments and their privacy level, and explains the level when pressed. */
export function PrivacyButton({ tab }: { tab: Tab }) {
  const open = useSignal(false);
  const investigation = tab.investigation.value;
  const environments = tab.environments.value;
  const terms = tab.terms.value;
  if (!terms) return null;

  const { privacy, columns } = terms;
  const { name, gist, reads } = levels[privacy];
  const place = investigation ? tab.place.value : environments.map(({ name }) => name).join(" + ");
  const openColumns = Object.values(columns.open ?? {}).flat();
  const code = privacy === "sealed" ? [] : (columns.code ?? []);
  // Code comes first, since a narrow panel cuts the end off.
  const summary = code.length > 0 ? gist.replace("model sees", "sees code and") : gist;
  const allowed = termsOf(environments)?.privacy;
  const show = (value: boolean) => () => {
    open.value = value;
  };
  return (
    <>
      <Button
        look="quiet small privacy-button"
        icon="shield"
        title="What the model may read"
        aria-haspopup="dialog"
        onClick={show(true)}
      >
        <span class="truncate">{[place, summary].filter(Boolean).join(": ")}</span>
      </Button>
      {open.value && (
        <Dialog title={`Privacy level: ${name}`} onClose={show(false)}>
          <dl class="privacy-facts">
            <div>
              <dt>The model may read</dt>
              <dd>
                {reads} It also reads all that you type
                {openColumns.length > 0 && `, and the distinct values of ${openColumns.join(", ")}`}.
              </dd>
            </div>
            {(code.length > 0 || environments.some((one) => one.code)) && (
              <div>
                <dt>The application's code</dt>
                <dd>
                  {code.length > 0
                    ? `It may search and read the code of ${code.join(", ")}: the files that git tracks, except those named like keys or env files. That counts against the release budget.`
                    : privacy === "sealed"
                      ? "Sealed keeps the code from it too."
                      : "It reads none here. Start a new investigation to let it."}
                </dd>
              </div>
            )}
            {privacy !== "sealed" && !!columns.private?.length && (
              <div>
                <dt>Private columns</dt>
                <dd>
                  It is not given the cells of {inWords(columns.private)}. That stops accidents; only Sealed
                  keeps every cell from it.
                </dd>
              </div>
            )}
            {tab.sources.value.some(({ key }) => key === EveryTenant) && (
              <div>
                <dt>Every tenant</dt>
                <dd>It is told how many tenants there are, and none of their keys unless you type one.</dd>
              </div>
            )}
            {investigation && allowed && allowed !== privacy && (
              <div>
                <dt>This investigation keeps the level that it began with</dt>
                <dd>A new one may have {levels[allowed].name}.</dd>
              </div>
            )}
            {environments.length > 1 && (
              <div>
                <dt>The strictest level covers all of it</dt>
                <dd>{environments.map((one) => `${one.name}: ${levels[one.privacy].name}`).join(" · ")}</dd>
              </div>
            )}
            <div>
              <dt>You can read all that it is told</dt>
              <dd>Each step's details have the exact text.</dd>
            </div>
            {investigation && (
              <div>
                <dt>Release budget</dt>
                <dd>
                  {formatBytes(investigation.released_bytes)} of {formatBytes(investigation.budget)} used.
                  Past that, Reckon pauses and asks you.
                </dd>
              </div>
            )}
          </dl>
          {!investigation && allowed !== "sealed" && (
            <div>
              <CheckField
                label="Seal this investigation"
                value={privacy === "sealed"}
                onValue={(sealed) => tab.choose({ sealed })}
              />
              <p class="caption">
                You still see every figure. The level is fixed by the first message, and your choice is kept
                for the next investigation.
              </p>
            </div>
          )}
        </Dialog>
      )}
    </>
  );
}
