import type { NewSchedule } from "../../connector/protocol.gen";
import { CheckField, type FieldProps, SelectField, TextField } from "../../ui/fields";
import type { Watchable } from "./figures";
import { type Limit, limitOf } from "./limit";

const RELATIONS = {
  "<": "below",
  "<=": "at most",
  ">": "above",
  ">=": "at least",
  "=": "exactly",
  "!=": "not",
};

/** A schedule's condition as the form holds it. With no `watch`, every run is sent. */
export interface Alert {
  watch?: Watchable | "typed";
  is: keyof typeof RELATIONS;
  limit: string;
  typed: string;
  once: boolean;
  /** While its figure and words stay, so does its number, even if the locale has changed. */
  saved?: Limit & { path: string };
}

type Stored = Pick<NewSchedule, "when" | "words" | "once">;

export function alertOf({ when = "", words, once = false }: Stored = {}): Alert {
  const [, path, is, numeral = ""] = /^(.+) ([<>]=?|!?=) (\S+)$/.exec(when) ?? [];
  const alert: Alert = { is: "<", limit: "", typed: when, once };
  if (!words || !path) return { ...alert, watch: when ? "typed" : undefined };
  const { label, format, limit } = words;
  return {
    ...alert,
    watch: { path, label, format },
    is: is as Alert["is"],
    limit,
    saved: { path, numeral, words: limit },
  };
}

/** A picked alert is a condition like any typed one, with words to say it in. */
export function conditionOf({ watch, is, limit, typed, once, saved }: Alert, figures: Watchable[]): Stored {
  if (!watch) return {};
  if (watch === "typed") {
    if (!typed.trim()) throw new Error("Type a condition, or choose to send every run.");
    return { when: typed, once };
  }
  const figure = figures.find(({ path }) => path === watch.path) ?? watch;
  const { numeral, words } =
    saved?.path === figure.path && saved.words === limit ? saved : limitOf(limit, figure);
  const { path, label, format } = figure;
  return { when: `${path} ${is} ${numeral}`, words: { label, format, limit: words }, once };
}

interface Props extends Omit<FieldProps<Alert>, "label"> {
  figures: Watchable[];
}

export function AlertFields({ value: alert, onValue, figures }: Props) {
  const { watch } = alert;
  const bound = <Key extends keyof Alert>(key: Key) => ({
    value: alert[key],
    onValue: (value: Alert[Key]) => onValue({ ...alert, [key]: value }),
  });
  const picked = typeof watch === "object" ? watch : undefined;
  // The page's run may lack a figure that the schedule's has.
  const offered =
    !picked || figures.some(({ path }) => path === picked.path) ? figures : [picked, ...figures];
  const shown = offered.find(({ path }) => path === picked?.path)?.shown;
  const options = Object.fromEntries(
    offered.map(({ path, label }) => [path, `Only if ${label.replace(/^The /, "the ")}…`]),
  );
  const pick = (key: string) =>
    onValue({ ...alert, watch: key === "typed" ? key : offered.find(({ path }) => path === key) });
  return (
    <>
      <SelectField<string>
        label="Send"
        value={picked?.path ?? (watch ? "typed" : "always")}
        options={{ always: "Every run", ...options, typed: "Only if a typed condition holds…" }}
        onValue={pick}
      />
      {picked && (
        <div class="fields alert-limit">
          <SelectField label="Is" options={RELATIONS} {...bound("is")} />
          <TextField
            label="Number"
            placeholder={picked.format === "duration" ? "Seconds" : ""}
            {...bound("limit")}
          >
            {shown && `On this page it is ${shown}.`}
          </TextField>
        </div>
      )}
      {watch === "typed" && (
        <TextField label="Only if" {...bound("typed")}>
          Compare a step's value, as in <code>s2.late &gt; 0</code> or <code>s2.status != "ok"</code>.
        </TextField>
      )}
      {watch && (
        <div>
          <CheckField label="Only when it starts to hold" {...bound("once")} />
          <p class="caption">
            {alert.once
              ? "It is sent again only after a run at which it did not hold."
              : "It is sent at every run at which it holds."}{" "}
            A failure is always sent.
          </p>
        </div>
      )}
    </>
  );
}
