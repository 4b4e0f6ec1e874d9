import { type Signal, signal, useSignal } from "@preact/signals";
import { type Feedback as Given, MaxCommentLength } from "../../connector/protocol.gen";
import type { Link } from "../../offscreen/link";
import { Button, IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { boundTo } from "../../ui/fields";
import { Notice } from "../../ui/Notice";
import { useTask } from "../../ui/task";
import { AreaField } from "../definitions/FormFields";
import type { Scope } from "./scope";
import "./feedback.css";

const marks = new WeakMap<Link, Signal<Given[]>>();

const routeOf = ({ link }: Scope) => `/v1/investigations/${link.thread.peek().investigation.id}/feedback`;

/** One request serves all of a thread's answers. If it fails, they only look unmarked. */
function marksOf(scope: Scope): Signal<Given[]> {
  const known = marks.get(scope.link);
  if (known) return known;
  const given = signal<Given[]>([]);
  marks.set(scope.link, given);
  scope.panel.connector.request<Given[]>("GET", routeOf(scope)).then(
    (stored) => {
      given.value = [...stored, ...given.value];
    },
    () => {},
  );
  return given;
}

/** Right and Wrong, under an answer of the user's own. */
export function Feedback({ seq, scope }: { seq: number; scope: Scope }) {
  const task = useTask();
  const writing = useSignal<"right" | "wrong">();
  const comment = useSignal("");
  if (scope.tab.shared.value) return null;
  const all = marksOf(scope);
  const given = all.value.findLast((one) => one.seq === seq);

  function write(about: "right" | "wrong") {
    comment.value ||= given?.comment ?? "";
    writing.value = about;
  }
  function close() {
    writing.value = undefined;
  }
  const send = (feedback: Omit<Given, "seq">) =>
    task.run(async () => {
      await scope.panel.connector.request("POST", routeOf(scope), { seq, ...feedback });
      all.value = [...all.value, { seq, ...feedback }];
      comment.value = "";
      close();
      void scope.panel.refreshSession();
    });
  const sendComment = (shared: boolean) => () =>
    send({ right: writing.value === "right", comment: comment.value, shared });

  const failure = task.error && <Notice tone="danger">{task.error}</Notice>;
  return (
    <span class="feedback">
      <IconButton
        look="quiet small"
        icon="right"
        label="Right"
        {...(given?.right && { title: "Marked right. Add a comment" })}
        aria-pressed={given?.right === true}
        onClick={() => (given?.right ? write("right") : send({ right: true }))}
      />
      <IconButton
        look="quiet small"
        icon="wrong"
        label="Wrong"
        aria-pressed={given?.right === false}
        onClick={() => write("wrong")}
      />
      {!writing.value && failure}
      {writing.value && (
        <Dialog title={writing.value === "right" ? "Add a comment" : "What is wrong?"} onClose={close}>
          <AreaField
            label="Comment"
            autofocus
            maxLength={MaxCommentLength}
            hint="The curators read it, with your name. It does not go to the model."
            {...boundTo(comment)}
          />
          <p>
            Share this investigation with them too? They could then read all of it, with what you ask later.
          </p>
          {failure}
          <div class="row end">
            <Button onClick={sendComment(false)}>Send without it</Button>
            <Button look="primary" onClick={sendComment(true)}>
              Share and send
            </Button>
          </div>
        </Dialog>
      )}
    </span>
  );
}
