import { useSignal } from "@preact/signals";
import type { Figure, Mark } from "../document/document";
import { legendOf, markKinds, markLine, markWords } from "../document/marks";
import type { Link } from "../offscreen/link";
import { Icon, type IconName } from "../ui/icons";
import { DefinitionsUsed } from "./DefinitionsUsed";
import "./marks.css";

const icons: Record<Mark["kind"], IconName> = { approved: "approved" };

interface Props {
  figure: Figure;
  /** Absent away from Reckon, where a mark is plain text. */
  link?: Link;
}

/** A sign for each mark after a figure in text, or a line of words under a table or chart. */
export function Marks({ figure, link }: Props) {
  const open = useSignal<Mark>();
  const show = (mark?: Mark) => () => {
    open.value = mark;
  };
  const inText = figure.kind === "text";
  const view = (mark: Mark) => {
    const words = markWords(mark);
    const content = link ? (
      <button
        type="button"
        class="mark"
        data-mark={mark.kind}
        aria-haspopup="dialog"
        aria-label={inText ? words : undefined}
        title={inText ? words : undefined}
        onClick={show(mark)}
      >
        <Icon name={icons[mark.kind]} size={14} />
        {!inText && words}
      </button>
    ) : (
      <span class="mark" data-mark={mark.kind}>
        {inText ? `\u00a0${markKinds[mark.kind].sign}` : markLine(mark)}
      </span>
    );
    return inText ? content : <p class="mark-line caption">{content}</p>;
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

/** Says what the signs after some figures mean. */
export function Legend({ figures, plain }: { figures: Figure[]; plain?: boolean }) {
  return (
    <>
      {legendOf(figures).map((mark) => (
        <p class="mark-line caption" data-legend={mark.kind}>
          {plain ? (
            markLine(mark)
          ) : (
            <span class="mark">
              <Icon name={icons[mark.kind]} size={14} />
              {markWords(mark)}
            </span>
          )}
        </p>
      ))}
    </>
  );
}
