import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { MaxTitleLength, type OutlineTable } from "../../connector/protocol.gen";
import { addressed } from "../../connector/typed";
import { Button } from "../../ui/Button";
import type { Match, Schema } from "../../ui/code/schema";
import { Icon } from "../../ui/icons";
import { Sentence } from "../../ui/Sentence";
import { counted, formatCount } from "../../values/words";
import type { Panel } from "../panel";
import type { Tab } from "../tab";
import { useSchema } from "./useSchema";
import "./tables.css";

const firstCount = 8;
const moreCount = 50;

/** Puts a query of a table in the message box. */
type Query = (table: string) => void;

export function Tables({ environment, tab, panel }: { environment: string; tab: Tab; panel: Panel }) {
  const loaded = useSchema(tab, panel, environment);
  if (!loaded) return null;
  const { value, error } = loaded;
  const named = tab.addresses.value.find((name) => name === environment);
  const title = named ? `Tables in ${named}` : "Tables";
  const query: Query = (table) => tab.edit(`${addressed("/sql", named)} SELECT * FROM ${table} LIMIT 20`);
  return (
    <section class="tables">
      <h3>{title}</h3>
      {value?.tables.length ? (
        <TableList schema={value} title={title} query={query} />
      ) : (
        <p class="caption">
          <Sentence
            text={error ?? (value ? "This account can read no table here." : "Reading the tables…")}
          />
        </p>
      )}
    </section>
  );
}

function TableList({ schema, title, query }: { schema: Schema; title: string; query: Query }) {
  const search = useSignal("");
  const limit = useSignal(firstCount);
  const { matches, count } = useMemo(
    () => schema.search(search.value, limit.value),
    [schema, search.value, limit.value],
  );
  return (
    <>
      <search class="search" aria-label={title === "Tables" ? undefined : title}>
        <Icon name="search" />
        <input
          type="search"
          aria-label="Search tables and columns"
          placeholder="Search tables and columns"
          maxLength={MaxTitleLength}
          value={search}
          onInput={({ currentTarget }) => {
            search.value = currentTarget.value;
            limit.value = firstCount;
          }}
        />
      </search>
      {count > 0 && (
        <ul class="card" aria-label={title}>
          {matches.map((match) => (
            <TableLine key={match.table} {...match} query={query} />
          ))}
        </ul>
      )}
      <p class="caption">
        <span aria-live="polite">
          {count > matches.length && `${formatCount(matches.length)} of `}
          {count > 0 ? counted(count, "table") : "No table or column matches"}
          {schema.partial && ". This database has more tables or columns than can be listed"}
        </span>
        {count > matches.length && (
          <button
            type="button"
            class="text-button"
            onClick={() => {
              limit.value += moreCount;
            }}
          >
            Show more tables
          </button>
        )}
      </p>
    </>
  );
}

function TableLine({ table, columns, query }: Match & { query: Query }) {
  const open = useSignal(false);
  const size = table.columns && counted(table.columns.length, "column");
  const facts = [table.kind !== "table" && table.kind, size].filter(Boolean).join(" · ");
  return (
    <li>
      <details
        onToggle={({ currentTarget }) => {
          open.value = currentTarget.open;
        }}
      >
        <summary>
          <Icon name="next" size={12} />
          <span class="table-name">{table.name}</span>
          <span class="caption truncate">{columns.map(({ name }) => name).join(", ") || facts}</span>
        </summary>
        {open.value && <Columns table={table} query={query} />}
      </details>
    </li>
  );
}

function Columns({ table: { name, comment, columns = [] }, query }: { table: OutlineTable; query: Query }) {
  return (
    <div class="table-columns">
      {comment && <p class="caption">{comment}</p>}
      <dl>
        {columns.map(({ name, type }) => (
          <div>
            <dt>{name}</dt>
            <dd>{type}</dd>
          </div>
        ))}
      </dl>
      <Button look="small" icon="database" onClick={() => query(name)}>
        Query this table
      </Button>
    </div>
  );
}
