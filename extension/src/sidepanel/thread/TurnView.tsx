import type { Entry, Usage } from "../../connector/protocol.gen";
import { asOf } from "../../document/byline";
import { Button, IconButton } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { counted, formatCount, formatMoment } from "../../values/words";
import { Trouble } from "../Trouble";
import { Answer } from "./Answer";
import type { Outline } from "./outline";
import { StepList } from "./StepList";
import type { Scope } from "./scope";
import type { Turn } from "./turns";

interface Props {
  turn: Turn;
  outline: Outline;
  scope: Scope;
}

export function TurnView({ turn: { seq, blocks, answer, usage }, outline, scope }: Props) {
  const answersAt = (seq: number, final: boolean) =>
    outline.appearances.get(seq)?.map((appearance) => (
      <Answer key={appearance.answer.seq} appearance={appearance} final={final} scope={scope}>
        <Tokens usage={usage} />
      </Answer>
    ));
  const lastReply = blocks.findLast((block) => "entry" in block && block.entry.kind === "reply");
  return (
    <div class="turn">
      {blocks.map((block) =>
        "steps" in block ? (
          <StepList key={block.steps[0]?.id} {...block} outline={outline} scope={scope} />
        ) : block.entry.kind === "reply" ? (
          answersAt(block.entry.seq, Boolean(answer) && block === lastReply)
        ) : block.entry === outline.lastQuestion && !scope.tab.shared.value ? (
          <LastQuestion key={block.entry.seq} entry={block.entry} scope={scope} />
        ) : (
          <EntryView key={block.entry.seq} entry={block.entry} scope={scope} />
        ),
      )}
      {answersAt(seq, true)}
      {!answer && blocks.some(endsEarly) && (
        <div class="row early-end">
          {outline.lastQuestion?.seq === seq && outline.turns.at(-1)?.seq === seq && (
            <Retry question={outline.lastQuestion} scope={scope} />
          )}
          <Tokens usage={usage} />
        </div>
      )}
    </div>
  );
}

function endsEarly(block: Turn["blocks"][number]): boolean {
  return "entry" in block && (block.entry.kind === "failure" || block.entry.kind === "stopped");
}

function LastQuestion({ entry, scope }: { entry: Entry; scope: Scope }) {
  return (
    <div class="last-question">
      <IconButton
        look="quiet small"
        icon="edit"
        label="Edit question"
        onClick={() => scope.tab.edit(entry.text)}
      />
      <EntryView entry={entry} scope={scope} />
    </div>
  );
}

function Retry({ question, scope: { tab } }: { question: Entry; scope: Scope }) {
  if (tab.unfinished.value || tab.shared.value) return null;
  return (
    <Button look="small" icon="refresh" onClick={() => tab.say(question.text)}>
      Retry
    </Button>
  );
}

function Tokens({ usage }: { usage?: Usage }) {
  // Some servers count nothing.
  if (!usage?.input && !usage?.output) return null;
  const { input, cached, output } = usage;
  return (
    <p
      class="tokens caption"
      title={`${formatCount(cached)} of the tokens in came from the provider's cache`}
    >
      {counted(input, "token")} in, {formatCount(output)} out
    </p>
  );
}

function EntryView({ entry: { kind, text, at, code }, scope }: { entry: Entry; scope: Scope }) {
  switch (kind) {
    case "failure":
      return <Trouble failure={{ code: code ?? "internal", message: text }} panel={scope.panel} />;
    case "definition":
      return (
        <Notice tone="info">
          <p>{text}</p>
          {!scope.tab.shared.value && (
            <p class="caption">It goes to the model as you typed it, with each of your later questions.</p>
          )}
        </Notice>
      );
    case "outside":
      return (
        <p class="aside" title={formatMoment(at)}>
          Outside agent: {text}
        </p>
      );
    case "notice":
      return <p class="aside">The sandbox started afresh</p>;
    case "stopped":
      return <p class="aside">{text || "Stopped"}</p>;
  }
  if (kind === "typed" && text === "Recompute")
    return (
      <p class="aside">Recomputed {asOf({ at, investigation: scope.link.thread.peek().investigation })}</p>
    );
  return (
    <p class={`bubble ${kind}`} title={formatMoment(at)}>
      <span class="visually-hidden">{scope.tab.shared.value?.owner ?? "You"}: </span>
      <span>{text}</span>
    </p>
  );
}
