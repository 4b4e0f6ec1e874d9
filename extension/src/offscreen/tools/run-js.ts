import type { RunJSArgs } from "../../connector/protocol.gen";
import { defaultLocale } from "../../values/locale";
import type { Runner } from "./runner";

export const runJS: Runner<RunJSArgs> = async (args, { step, timeout_ms, timezone }, workspace, signal) => {
  const { locale = defaultLocale, currency, week_start, week_in_doubt } = step.conventions ?? {};
  const asked = { ...args, zone: timezone, locale, currency, weekStart: week_in_doubt ? null : week_start };
  const { snippet, value, logs } = await workspace.sandbox.run(step.id, asked, timeout_ms, signal);
  const thrown = snippet.error;
  const error = thrown && `${thrown.name}: ${thrown.message}${thrown.line ? ` (line ${thrown.line})` : ""}`;
  workspace.update({ of: step.id, result: { value, logs, error } });
  return { outcome: thrown ? "failed" : "ok", snippet };
};
