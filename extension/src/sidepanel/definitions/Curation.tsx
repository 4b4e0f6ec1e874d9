import type { ComponentChildren } from "preact";
import type { Exemption, FeedbackItem, TestQuestion } from "../../connector/protocol.gen";
import { Button, IconButton } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { formatMoment } from "../../values/words";
import { useQuestion } from "./Actions";
import { type Context, newTab } from "./context";
import { formOfQuery, newForm } from "./form";

type Props<T> = { item: T; context: Context };

/** An item of a curator's list. Its actions are labels, with the work that each does. */
function Row(props: {
  about: string;
  actions: Record<string, (() => unknown) | undefined>;
  children: ComponentChildren;
  last?: ComponentChildren;
}) {
  const task = useTask();
  return (
    <li class="definition-word">
      {props.children}
      {task.error && <Notice tone="danger">{task.error}</Notice>}
      <div class="row definition-row-actions">
        {Object.entries(props.actions).map(
          ([label, work]) =>
            work && (
              <Button
                look="quiet small"
                aria-description={props.about}
                onClick={() => task.run(async () => work())}
              >
                {label}
              </Button>
            ),
        )}
        {props.last}
      </div>
    </li>
  );
}

export function FeedbackRow({ item, context }: Props<FeedbackItem>) {
  const { panel } = context;
  const { feedback, investigation, user, at, sources, asked } = item;
  const route = `/v1/investigations/${investigation}/feedback/${feedback.seq}`;
  const source = { environment: context.source.environment, key: sources[0]?.key };
  const { sql, ...question } = asked ?? { ...source, question: "" };
  const heading = `${user} marked an answer ${feedback.right ? "right" : "wrong"}`;
  async function open() {
    await panel.connector.request("POST", `${route}/shares`);
    await panel.open(investigation);
  }
  const actions = {
    Open: feedback.shared ? open : undefined,
    "Make a test question": () => context.editTest({ ...question, answered: sql }),
    "Make a definition": () =>
      panel.desk.open(sql ? formOfQuery({ title: "", args: { sql } }, source) : newForm("table", source)),
    Dismiss: () =>
      context.change(async () => {
        await panel.connector.request("DELETE", route);
        void panel.refreshSession();
        return { text: `The feedback from ${user} is dismissed.` };
      }),
  };
  return (
    <Row about={asked?.question || heading} actions={actions}>
      <p class="definition-about">
        {[heading, source.key, formatMoment(at), !feedback.shared && "not shared"]
          .filter(Boolean)
          .join(" · ")}
      </p>
      {asked?.question && (
        <p>
          <b>{asked.question}</b>
        </p>
      )}
      {feedback.comment && <p>“{feedback.comment}”</p>}
    </Row>
  );
}

export function TestRow({ item, context }: Props<TestQuestion>) {
  const { id, environment, key, question, sql, measure, period } = item;
  const { asking, ask, close } = useQuestion();
  function run() {
    const tab = newTab({ ...context, source: key ? { environment, key } : context.source });
    tab?.edit(measure ? `/measure ${measure}` : `/sql ${period ? `in ${period} ` : ""}${sql}`);
    return tab?.send();
  }
  const remove = () =>
    context.change(async () => {
      const route = `/v1/test-questions/${id}?${new URLSearchParams({ environment })}`;
      await context.panel.connector.request("DELETE", route);
      return { text: `“${question}” was removed.` };
    });
  return (
    <Row
      about={question}
      actions={{ "Run its query": run, Edit: () => context.editTest(item) }}
      last={
        <IconButton
          look="quiet small"
          icon="trash"
          label="Remove"
          aria-description={question}
          onClick={ask}
        />
      }
    >
      <p>{key ? `${question} (${key})` : question}</p>
      {asking && (
        <Confirm title="Remove this test question?" verb="Remove" action={remove} onClose={close}>
          “{question}” will no longer be asked.
        </Confirm>
      )}
    </Row>
  );
}

export function ExemptionRow({ item, context }: Props<Exemption>) {
  const about = `${item.code} for ${item.column}`;
  const turnOn = () =>
    context.change(async () => {
      const change = { environment: context.source.environment, exemption: item, off: false };
      await context.panel.connector.request("PATCH", "/v1/exemptions", change);
      return { text: `${about} is on again.` };
    });
  return (
    <Row about={about} actions={{ "Turn on": turnOn }}>
      <p>{about}</p>
    </Row>
  );
}
