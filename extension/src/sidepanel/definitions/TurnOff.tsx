import { useSignal } from "@preact/signals";
import type { ExemptionChange, QueryCheck, Step } from "../../connector/protocol.gen";
import { sourceOf } from "../../connector/sources";
import { Confirm } from "../../ui/Confirm";
import type { Scope } from "../thread/scope";
import { useQuestion } from "./Actions";

/** Lets a curator turn a check off for its column, from the check's own line. */
export function TurnOff({ check, step, scope }: { check: QueryCheck; step: Step; scope: Scope }) {
  const { connector, session } = scope.panel;
  const { asking, ask, close } = useQuestion();
  const off = useSignal(false);
  const { code, column } = check;
  const environment = sourceOf(scope.link.thread.peek().investigation, step)?.environment ?? "";
  if (!column || !session.value.environments.some(({ name, curator }) => curator && name === environment))
    return null;
  if (off.value) return <b role="status"> It is now off. Recompute to clear the mark.</b>;

  const change: ExemptionChange = { environment, exemption: { code, column }, off: true };
  async function turnOff() {
    await connector.request("PATCH", "/v1/exemptions", change);
    off.value = true;
  }
  return (
    <>
      {" "}
      <button type="button" class="text-button" onClick={ask}>
        Turn off for {column}
      </button>
      {asking && (
        <Confirm title="Turn this check off?" verb="Turn off" action={turnOff} onClose={close}>
          Nobody in {environment} will get the check {code} for {column}. You can turn it on again in
          Definitions.
        </Confirm>
      )}
    </>
  );
}
