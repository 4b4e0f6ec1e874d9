import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Table } from "../../answer/Table";
import type { ApprovedTable, DefinitionDraft, DefinitionTrial } from "../../connector/protocol.gen";
import { hasKeyChoice } from "../../connector/tenant";
import { KeyField } from "../../ui/DestinationFields";
import { Icon } from "../../ui/icons";
import { conventionsUnder } from "../../values/conventions";
import { cellText, lookOf } from "../../values/looks";
import type { Context } from "./context";
import { findings } from "./listing";

/** Runs a draft on request. What came of it is given only for as long as the draft stays as it was run. */
export function useTrial({ panel }: Context, draft: DefinitionDraft) {
  const last = useSignal<{ of: string; trial: DefinitionTrial }>();
  const of = JSON.stringify([draft.key, draft.name, draft.table, draft.metric]);
  return {
    trial: last.value?.of === of ? last.value.trial : undefined,
    /** A table's columns, as last seen. */
    columns: last.value?.trial.header.columns,
    async run() {
      last.value = undefined;
      last.value = { of, trial: await panel.connector.tryDefinition(draft) };
    },
  };
}

export function Tenant({ context: { environment, source, setKey } }: { context: Context }) {
  if (!environment || !hasKeyChoice(environment)) return null;
  return (
    <KeyField
      environment={environment}
      value={source.key ?? ""}
      onValue={setKey}
      hint="It is run on this tenant, and holds for all of them."
    />
  );
}

interface Props {
  table?: ApprovedTable;
  trial?: DefinitionTrial;
  busy: boolean;
  /** The user asked for it, so it is brought into view. */
  reveal?: boolean;
}

export function Trial({ table, trial, busy, reveal }: Props) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (trial && reveal) box.current?.scrollIntoView({ block: "nearest" });
  }, [trial]);
  return (
    <div ref={box} class="definition-trial stack" role="status">
      {busy && (
        <p class="row muted">
          <Icon name="spinner" /> Running it…
        </p>
      )}
      {trial && (
        <>
          <h3>{table ? "Sample" : "Its figure, over all time"}</h3>
          {table && <Findings table={table} trial={trial} />}
          <Sample trial={trial} />
        </>
      )}
    </div>
  );
}

export function Findings({ table, trial }: { table: ApprovedTable; trial: DefinitionTrial }) {
  return <p>{findings(table.key, trial).join(" ")}</p>;
}

function Sample({ trial: { header, sample, conventions } }: { trial: DefinitionTrial }) {
  const { columns, kinds } = header;
  const rows = sample ?? [];
  const looks = columns.map((column, at) => {
    const declared = kinds?.[at];
    return lookOf(
      { column, declared, format: declared?.format, conventions: conventionsUnder(column, conventions) },
      rows.map((row) => row[at] ?? null),
    );
  });
  if (rows.length === 0) return <p class="muted">There are no rows.</p>;
  const [look] = looks;
  if (look && rows.length === 1 && columns.length === 1)
    return <p class="definition-figure">{cellText(rows[0]?.[0] ?? null, look) || "No value"}</p>;
  return <Table table={{ title: "Sample", columns, rows, total: rows.length, looks }} />;
}
