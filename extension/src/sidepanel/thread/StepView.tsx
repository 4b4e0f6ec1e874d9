import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Outcome, StepState } from "../../connector/protocol.gen";
import { creditOf } from "../../connector/sources";
import { progressText, someOf } from "../../connector/tenant";
import { failsAsBefore } from "../../document/editions";
import { doubtsOf } from "../../document/notes";
import { Icon, type IconName } from "../../ui/icons";
import { useSelected } from "../../ui/selected";
import { counted, formatElapsed } from "../../values/words";
import { StepDetails } from "./StepDetails";
import { StepNotes } from "./StepNotes";
import { DatasetAction, StepOutput } from "./StepOutput";
import type { StepProps } from "./scope";

const states: Record<Outcome | StepState, { icon: IconName; word: string }> = {
  pending: { icon: "history", word: "Waiting" },
  running: { icon: "spinner", word: "Running" },
  ended: { icon: "check", word: "Ended" },
  ok: { icon: "check", word: "Done" },
  failed: { icon: "alert", word: "Failed" },
  killed: { icon: "alert", word: "Timed out" },
  crashed: { icon: "alert", word: "Crashed" },
  skipped: { icon: "skip", word: "Skipped" },
  interrupted: { icon: "skip", word: "Stopped" },
};

const asBefore = { icon: "skip", word: "Failed, as before" } as const;
const doubtful = { icon: "warning", word: "Doubtful" } as const;
const queued = { icon: "history", word: "Waiting for the database" } as const;

export function StepView(props: StepProps & { shows: "all" | "output" | "nothing" }) {
  const { step, shows, superseded, scope } = props;
  const element = useRef<HTMLDivElement>(null);
  const toggle = useRef<HTMLButtonElement>(null);
  const open = useSignal(false);
  const { result, progress, revealed, credit, doubts, halted } = useSelected(() => {
    const { investigation, steps, results, progress, problem, driving } = scope.link.thread.value;
    return {
      result: results[step.id],
      // Its end may never be heard of, as when the user's access is revoked.
      halted: problem && !step.outcome ? states[driving ? "pending" : "interrupted"] : undefined,
      progress: progress[step.id],
      revealed: scope.revealing.value === step.id,
      credit: creditOf(investigation, step),
      doubts: doubtsOf(step.id, { steps, results }).join(" "),
    };
  }, [step.id, scope]);

  useEffect(() => {
    if (!revealed) return;
    scope.revealing.value = undefined;
    open.value = true;
    element.current?.scrollIntoView({ block: "start" });
    element.current?.animate({ backgroundColor: ["var(--accent-soft)", "transparent"] }, 1500);
    toggle.current?.focus({ preventScroll: true });
  }, [revealed]);

  useEffect(() => {
    if (open.value) element.current?.scrollIntoView({ block: "nearest" });
  }, [open.value]);

  const waiting = progress === "waiting";
  const { icon, word } =
    halted ??
    (waiting
      ? queued
      : failsAsBefore(step)
        ? asBefore
        : doubts && step.outcome === "ok"
          ? doubtful
          : states[step.outcome ?? step.state]);
  const rows = step.rows ?? (typeof progress === "number" && progress > 0 ? progress : undefined);
  const tenants = typeof progress === "object" ? progress : undefined;
  const failedOn = step.tenants?.failed;
  const error = result?.error ?? (failedOn ? `It failed on ${someOf(failedOn)}.` : step.error);
  return (
    <div
      ref={element}
      class="step"
      hidden={shows === "nothing"}
      data-shows={shows}
      data-step={step.id}
      data-outcome={step.outcome}
      data-superseded={superseded || undefined}
    >
      <Icon name={icon} />
      <div class="step-line">
        <p class="step-title">{step.title}</p>
        <DatasetAction {...props} />
      </div>
      <div class="step-line caption">
        <span>
          {word}
          {credit && ` · ${credit}`}
          {step.edited && " · edited"}
          {superseded && <b> · superseded</b>}
          {tenants && !halted && ` · ${progressText(tenants)}`}
          {step.outcome === "ok" && step.tenants && ` · ${counted(step.tenants.count, "tenant")}`}
          {rows !== undefined && ` · ${counted(rows, "row")}${step.outcome ? "" : " so far"}`}
          {step.started_at &&
            !halted &&
            (step.ended_at ? elapsed(step.started_at, step.ended_at) : <Stopwatch />)}
        </span>
        <button
          ref={toggle}
          type="button"
          class="step-toggle"
          aria-expanded={open.value}
          aria-description={step.title}
          onClick={() => {
            open.value = !open.value;
          }}
        >
          {open.value ? "Hide details" : "Show details"}
        </button>
      </div>
      {waiting && !halted && (
        <p class="caption">Other queries are using it. This one starts as soon as there is room.</p>
      )}
      {icon === "alert" && error && <p class="step-error">{error}</p>}
      {step.outcome === "ok" && step.differs && <p class="step-error">{step.differs}</p>}
      {step.outcome === "skipped" && step.expected && <p class="caption">{error}</p>}
      {icon === "warning" && props.typed && step.tool === "run_js" && (
        <p class="step-note" role="note">
          This is computed from a doubtful query. {doubts}
        </p>
      )}
      <StepNotes step={step} result={result} scope={scope} />
      {step.outcome === "ok" && <StepOutput {...props} result={result} />}
      {open.value && shows === "all" && <StepDetails step={step} result={result} scope={scope} />}
    </div>
  );
}

function elapsed(start: string, end: string): string {
  return ` · ${formatElapsed(Date.parse(end) - Date.parse(start))}`;
}

/** Whole seconds on this computer's clock, which the connector's may not match. */
function Stopwatch() {
  const seconds = useSignal(0);
  useEffect(() => {
    const start = performance.now();
    const timer = setInterval(() => {
      seconds.value = Math.floor((performance.now() - start) / 1000);
    }, 250);
    return () => clearInterval(timer);
  }, []);
  return seconds.value > 0 ? <span role="timer"> · {seconds} s</span> : null;
}
