import type { RunJSArgs } from "../../connector/protocol.gen";
import { defaultLocale } from "../../sandbox/messages";
import type { Runner } from "./runner";

export const runJS: Runner<RunJSArgs> = async (args, { step, timeout_ms, timezone }, workspace, signal) => {
  const asked = { ...args, zone: timezone, locale: defaultLocale };
  const { snippet, value, logs } = await workspace.sandbox.run(step.id, asked, timeout_ms, signal);
  const thrown = snippet.error;
  const error = thrown && `${thrown.name}: ${thrown.message}${thrown.line ? ` (line ${thrown.line})` : ""}`;
  workspace.update({ of: step.id, result: { value, logs, error } });
  return { outcome: thrown ? "failed" : "ok", snippet };
};
