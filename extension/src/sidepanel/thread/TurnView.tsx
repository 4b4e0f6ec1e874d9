import type { Entry, Usage } from "../../connector/protocol.gen";
import { asOf } from "../../document/byline";
import { Button, IconButton } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { findReferences } from "../../values/references";
import { counted, formatCount, formatMoment } from "../../values/words";
import { Trouble } from "../Trouble";
import { Answer } from "./Answer";
import { Feedback } from "./Feedback";
import type { Outline } from "./outline";
import { StepList } from "./StepList";
import type { Scope } from "./scope";
import type { Block, Turn } from "./turns";
import { useFold } from "./useFold";

interface Props {
  turn: Turn;
  outline: Outline;
  scope: Scope;
}

export function TurnView({ turn, outline, scope }: Props) {
  const { seq, blocks, answer, usage } = turn;
  const fold = useFold(turn, outline, scope);
  const answersAt = (seq: number, final: boolean) =>
    outline.appearances.get(seq)?.map((appearance) => (
      <Answer
        key={appearance.answer.seq}
        appearance={appearance}
        final={final}
        scope={scope}
        more={usage?.input || usage?.output ? <Tokens usage={usage} /> : undefined}
      >
        <Feedback seq={appearance.answer.seq} scope={scope} />
      </Answer>
    ));
  const lastReply = blocks.findLast((block) => "entry" in block && block.entry.kind === "reply");

  function view(block: Block) {
    if ("steps" in block)
      return (
        <StepList key={block.steps[0]?.id} {...block} folded={fold.hides} outline={outline} scope={scope} />
      );
    const { entry } = block;
    if (entry.kind === "reply") {
      const final = Boolean(answer) && block === lastReply;
      // Once there is an answer, a remark on the way to it goes with the steps, unless it shows a result.
      const folded = answer && !final && fold.closed && findReferences(entry.text).length === 0;
      return folded ? null : answersAt(entry.seq, final);
    }
    const View = entry === outline.lastQuestion && !scope.tab.shared.value ? LastQuestion : EntryView;
    return <View key={entry.seq} entry={entry} scope={scope} />;
  }

  return (
    <div class="turn">
      {blocks.slice(0, 1).map(view)}
      {fold.line}
      {blocks.slice(1).map(view)}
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

function endsEarly(block: Block): boolean {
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
