import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { KeptRun } from "../../connector/protocol.gen";
import { KeptList, useKept } from "../../handover/kept/KeptList";
import type { Scope } from "./scope";

/** A thread's kept runs, newest first. */
export const KeptOfThread = createContext<KeptRun[]>([]);

export function WithKept({
  scope: { link, panel },
  children,
}: {
  scope: Scope;
  children: ComponentChildren;
}) {
  const { value = [] } = useKept(panel.connector, { investigation: link.thread.peek().investigation.id });
  return <KeptOfThread.Provider value={value}>{children}</KeptOfThread.Provider>;
}

/** Those of one answer or, with none, those of the steps that the user typed. */
export function KeptHere({ answer, panel }: { answer?: number } & Pick<Scope, "panel">) {
  const runs = useContext(KeptOfThread).filter((run) => run.answer === answer);
  return <KeptList connector={panel.connector} runs={runs} />;
}
