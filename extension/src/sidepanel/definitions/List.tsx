import { type Signal, useSignal } from "@preact/signals";
import type { ComponentType } from "preact";
import { type Curation, type Definition, DraftCommand, RememberCommand } from "../../connector/protocol.gen";
import { addressed } from "../../connector/typed";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/icons";
import { formatCount } from "../../values/words";
import { ExemptionRow, FeedbackRow, TestRow } from "./Curation";
import { type Context, newTab } from "./context";
import { newForm } from "./form";
import { kindOf, matching, standingOf, waiting } from "./listing";
import { Tenant } from "./Trial";
import { Word } from "./Word";

/** With more than this many there is a search box, and a longer section shows only its start. */
const few = 8;
const firstShown = 30;

interface Props {
  search: Signal<string>;
  notes?: string;
  /** Only a curator has it. */
  curation?: Curation;
  context: Context;
}

export function List({ search, notes, curation, context }: Props) {
  const { panel, source, all } = context;
  const searchable = all.length > few;
  const found = searchable ? matching(search.value, all) : all;
  const pending = new Set(waiting(found));
  const settled = (kind: string) =>
    found
      .filter((one) => kindOf(one) === kind && !pending.has(one))
      .sort((a, b) => (a.name ?? "").localeCompare(b.name ?? ""));

  function addWord() {
    const front = panel.active.value;
    // A colleague's investigation has no message box.
    const fits =
      !front.shared.value && front.environments.value.some(({ name }) => name === source.environment);
    const tab = fits ? front : newTab(context);
    if (!tab) return;
    panel.show("chat");
    const named = tab.addresses.value.find((name) => name === source.environment);
    tab.edit(`${addressed(RememberCommand, named)} `);
  }

  return (
    <>
      <Section title="Feedback" items={curation?.feedback} Item={FeedbackRow} context={context} />
      {!all.some(({ name }) => name) && <Start context={context} />}
      {all.length > 0 && (
        <p class="muted">What the team's figures and words mean. They go to the model as they were typed.</p>
      )}
      <div class="row">
        {all.some(({ table }) => table) && (
          <Button look="small" icon="plus" onClick={() => panel.desk.open(newForm("metric", source))}>
            New metric
          </Button>
        )}
        <Button look="small" icon="plus" onClick={() => panel.desk.open(newForm("table", source))}>
          New table
        </Button>
        <Button look="small" icon="plus" onClick={addWord}>
          New word
        </Button>
        {curation && (
          <Button
            look="small"
            icon="plus"
            onClick={() =>
              context.editTest({ environment: source.environment, key: source.key, question: "" })
            }
          >
            New test question
          </Button>
        )}
      </div>
      {searchable && (
        <search class="search">
          <Icon name="search" />
          <input
            type="search"
            aria-label="Search definitions"
            placeholder="Search names, meanings and SQL"
            value={search}
            onInput={({ currentTarget }) => {
              search.value = currentTarget.value;
            }}
          />
        </search>
      )}
      {searchable && found.length === 0 && (
        <div class="empty" role="status">
          <Icon name="search" size={28} />
          <p>Nothing matches “{search.value.trim()}”.</p>
        </div>
      )}
      <Section title="Waiting for approval" items={[...pending]} Item={Listed} context={context} />
      <Section title="Metrics" items={settled("metric")} Item={Listed} context={context} />
      <Section title="Tables" items={settled("table")} Item={Listed} context={context} />
      <Section title="Words" items={settled("word")} Item={Listed} context={context} />
      <Section title="Test questions" items={curation?.tests} Item={TestRow} context={context} />
      <Section
        title="Checks that are off"
        items={curation?.exemptions}
        Item={ExemptionRow}
        context={context}
      />
      {notes && (
        <section>
          <h2>The administrator's notes</h2>
          <p class="card notes">{notes}</p>
        </section>
      )}
    </>
  );
}

function Start({ context }: { context: Context }) {
  function draft() {
    const tab = newTab(context);
    tab?.edit(DraftCommand);
    void tab?.send();
  }
  return (
    <section class="definition-start card stack">
      <h2>Decide once what your figures mean</h2>
      <p>
        An approved table says which rows count, and a metric says how to add them up. Then everyone's
        “revenue” is the same SQL.
      </p>
      {context.panel.session.value.model ? (
        <>
          <Tenant context={context} />
          <div class="row">
            <Button look="primary" icon="edit" onClick={draft}>
              Draft definitions
            </Button>
          </div>
          <p class="caption">
            The model explores the database and writes drafts. None is used until a curator approves it here.
          </p>
        </>
      ) : (
        <p class="caption">Start with a table. With a model connected, Reckon can draft them for you.</p>
      )}
    </section>
  );
}

interface SectionProps<T> {
  title: string;
  items?: T[];
  Item: ComponentType<{ item: T; context: Context }>;
  context: Context;
}

function Section<T extends object>({ title, items = [], Item, context }: SectionProps<T>) {
  const whole = useSignal(false);
  if (items.length === 0) return null;
  const shown = whole.value ? items : items.slice(0, firstShown);
  return (
    <section>
      <h2>
        {title} <span class="caption definition-count">{formatCount(items.length)}</span>
      </h2>
      <ul class="card" aria-label={title}>
        {shown.map((item) => (
          <Item key={keyOf(item)} item={item} context={context} />
        ))}
      </ul>
      {shown.length < items.length && (
        <Button
          look="quiet small"
          onClick={() => {
            whole.value = true;
          }}
        >
          Show all {formatCount(items.length)}
        </Button>
      )}
    </section>
  );
}

/** Feedback and an exemption have no ID. */
function keyOf(item: object): unknown {
  return "id" in item ? item.id : JSON.stringify(item);
}

function Listed({ item, context }: { item: Definition; context: Context }) {
  const Item = item.name ? Named : Word;
  return <Item definition={item} context={context} />;
}

function Named({ definition, context }: { definition: Definition; context: Context }) {
  const { name, text, shared } = definition;
  return (
    <li>
      <button type="button" class="definition-open" onClick={() => context.show(definition)}>
        <span>
          <b>{name}</b> <span class="definition-about">{text}</span>{" "}
          {!shared && (
            <span class="definition-standing">
              {standingOf(definition, context.all, context.panel.session.value.user)}
            </span>
          )}
        </span>
        <Icon name="next" />
      </button>
    </li>
  );
}
