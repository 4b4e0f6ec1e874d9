import { useSignal } from "@preact/signals";
import type { Figure, Mark } from "../document/document";
import { legendOf, markKinds, markLine, markWords } from "../document/marks";
import { checksOf } from "../document/notes";
import { lineageOf } from "../lineage/lineage";
import type { Link } from "../offscreen/link";
import { Icon, type IconName } from "../ui/icons";
import { DefinitionsUsed } from "./DefinitionsUsed";
import "./marks.css";

const icons: Record<Mark["kind"], IconName> = {
  approved: "approved",
  doubtful: "warning",
  uncomputed: "info",
};

interface Props {
  figure: Figure;
  /** Absent away from Reckon, where a mark is plain text. */
  link?: Link;
  onStep?: (step: string) => void;
}

/** A sign for each mark after a figure in text, or a line of words under a table or chart. */
export function Marks({ figure, link, onStep }: Props) {
  const open = useSignal<Mark>();
  const show = (mark?: Mark) => () => {
    open.value = mark;
  };
  const inText = figure.kind === "text";
  const view = (mark: Mark) => {
    const words = markWords(mark);
    const opens = mark.kind === "approved";
    const onClick =
      link && figure.step && (opens ? show(mark) : onStep && (() => onStep(checkedBehind(figure, link))));
    const content = onClick ? (
      <button
        type="button"
        class="mark"
        data-mark={mark.kind}
        aria-haspopup={opens ? "dialog" : undefined}
        aria-label={inText ? words : undefined}
        title={inText ? words : undefined}
        onClick={onClick}
      >
        <Icon name={icons[mark.kind]} size={14} />
        {!inText && words}
      </button>
    ) : (
      <span class="mark" data-mark={mark.kind}>
        {inText ? <Sign mark={mark} plain={!link} /> : <Words mark={mark} plain={!link} />}
      </span>
    );
    return inText ? content : <p class={`mark-line caption ${mark.kind}`}>{content}</p>;
  };
  return (
    <>
      {figure.marks?.map(view)}
      {link && open.value && (
        <DefinitionsUsed metrics={open.value.about} step={figure.step} link={link} onClose={show()} />
      )}
    </>
  );
}

/** The first query with a check that a figure rests on. */
function checkedBehind({ step: id }: Figure, link: Link): string {
  const { steps, results } = link.thread.peek();
  return lineageOf(id, steps).find((step) => checksOf(step, results[step.id]).length > 0)?.id ?? id;
}

function Sign({ mark: { kind }, plain }: { mark: Mark; plain?: boolean }) {
  if (plain) return <>{`\u00a0${markKinds[kind].sign}`}</>;
  return (
    <span role="img" aria-label={markKinds[kind].word}>
      <Icon name={icons[kind]} size={14} />
    </span>
  );
}

function Words({ mark, plain }: { mark: Mark; plain?: boolean }) {
  if (plain) return <>{markLine(mark)}</>;
  return (
    <>
      <Icon name={icons[mark.kind]} size={14} />
      {markWords(mark)}
    </>
  );
}

/** Says what the signs after some figures mean. */
export function Legend({ figures, plain }: { figures: Figure[]; plain?: boolean }) {
  return (
    <>
      {legendOf(figures).map((mark) => (
        <p class={`mark-line caption ${mark.kind}`} data-legend={mark.kind}>
          <span class="mark">
            <Words mark={mark} plain={plain} />
          </span>
        </p>
      ))}
    </>
  );
}
