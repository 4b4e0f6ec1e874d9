import { batch, useSignal } from "@preact/signals";
import type { Curation } from "../../connector/protocol.gen";
import { defaultKey } from "../../connector/tenant";
import { Button } from "../../ui/Button";
import { EnvironmentField } from "../../ui/DestinationFields";
import { Notice } from "../../ui/Notice";
import { useLoaded } from "../../ui/task";
import type { Panel } from "../panel";
import type { Context, Outcome, TestDraft } from "./context";
import { Editor } from "./Editor";
import { List } from "./List";
import { OutcomeNotice } from "./OutcomeNotice";
import { Page } from "./Page";
import { TestForm } from "./TestForm";
import "./definitions.css";

/** An environment's metrics, tables and words: the list, one of them, or the form that is being written. */
export function Definitions({ panel }: { panel: Panel }) {
  const { environments } = panel.session.value;
  const form = panel.desk.top.value;
  const { environment: first = "", key: firstKey } = form ?? panel.active.value.sources.value[0] ?? {};
  const source = useSignal({ environment: first, key: firstKey });
  const changes = useSignal(0);
  const search = useSignal("");
  const shownID = useSignal<string>();
  const test = useSignal<TestDraft>();
  const outcome = useSignal<Outcome>();
  const name = form?.environment ?? source.value.environment;
  const { value, error, loading } = useLoaded(async () => {
    const listed = await panel.connector.definitions(name);
    const route = `/v1/curation?${new URLSearchParams({ environment: name })}`;
    const curation = listed.curator ? await panel.connector.request<Curation>("GET", route) : undefined;
    return { ...listed, curation, name };
  }, [name, changes.value]);
  const loaded = value?.name === name ? value : undefined;
  const named = (wanted: string) => environments.find((environment) => environment.name === wanted);

  const context: Context = {
    panel,
    environment: named(name),
    source: form ? { environment: name, key: form.key } : source.value,
    all: loaded?.definitions ?? [],
    curator: loaded?.curator ?? false,
    setKey(key) {
      source.value = { environment: name, key };
      panel.desk.change({ key });
    },
    show(definition) {
      shownID.value = definition?.id;
      outcome.value = undefined;
    },
    editTest(draft) {
      test.value = draft;
    },
    async change(work) {
      try {
        const done = await work();
        batch(() => {
          source.value = { environment: name, key: context.source.key };
          shownID.value = undefined;
          outcome.value = done;
        });
      } finally {
        changes.value++;
      }
    },
  };

  function choose(environment: string) {
    source.value = { environment, key: defaultKey(named(environment)) };
    context.show();
  }

  const shown = context.all.find(({ id }) => id === shownID.value);
  return (
    <div class="definitions stack" aria-busy={loading}>
      {error && <Notice tone="danger">{error}</Notice>}
      {form ? (
        <Editor form={form} context={context} />
      ) : test.value ? (
        <TestForm draft={test.value} context={context} />
      ) : shown ? (
        <Page key={shown.id} definition={shown} context={context} />
      ) : (
        <>
          {environments.length > 1 && (
            <EnvironmentField environments={environments} value={name} onValue={choose} />
          )}
          {environments.map(
            ({ name: other, feedback }) =>
              feedback &&
              other !== name && (
                <div class="row">
                  <Button look="small" onClick={() => choose(other)}>
                    Feedback in {other}: {feedback}
                  </Button>
                </div>
              ),
          )}
          {outcome.value && <OutcomeNotice outcome={outcome.value} settled={!loading} context={context} />}
          {loaded && (
            <List search={search} notes={loaded.notes} curation={loaded.curation} context={context} />
          )}
        </>
      )}
    </div>
  );
}
