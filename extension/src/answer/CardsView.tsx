import type { Card, Cards } from "../document/document";
import { plainText } from "../values/text";
import "./cards.css";

const arrows = { up: "▲", down: "▼", none: "" };
/** How many fit across a mail on a phone. */
const inMailRow = 2;
/** How many fit across a wide page. */
const inWideRow = 6;
/** The most characters with which that many fit. */
const shortFigure = 11;

interface Props {
  cards: Cards;
  /** Says which step computed them. */
  origin: string;
  onOrigin?: () => void;
  /** Mail programs lay out nothing but tables. */
  asTable?: boolean;
}

export function CardsView({ cards: { items, caption }, asTable, ...rest }: Props) {
  const rows = Map.groupBy(items, (_, at) => Math.floor(at / inMailRow));
  const most = items.some(({ text }) => text.length > shortFigure) ? 4 : inWideRow;
  // Seven cards are four and three, not six and one.
  const across = Math.ceil(items.length / Math.ceil(items.length / most));
  return (
    <>
      {asTable ? (
        <table class="cards">
          <tbody>
            {Array.from(rows.values(), (row) => (
              <tr>
                {row.map((card) => (
                  <td>
                    <div class="label">{card.label}</div>
                    <Figure card={card} {...rest} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <dl class="cards" data-across={across}>
          {items.map((card) => (
            <div class="card">
              <dt class="label">{card.label}</dt>
              <dd>
                <Figure card={card} {...rest} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {caption && <p class="caption cards-caption">{caption}</p>}
    </>
  );
}

function Figure({ card, origin, onOrigin }: { card: Card } & Pick<Props, "origin" | "onOrigin">) {
  const { text, value, change, comparison } = card;
  const cited = { class: "cited", title: value === null ? origin : `${plainText(value)}\n${origin}` };
  return (
    <>
      <div class="value">
        {onOrigin ? (
          <button type="button" {...cited} onClick={onOrigin}>
            {text}
          </button>
        ) : (
          <span {...cited}>{text}</span>
        )}
      </div>
      {(change || comparison) && (
        <div class={`change ${change?.tone ?? ""}`}>
          {change && (
            <b>
              <span aria-hidden="true">{arrows[change.direction]}</span> {change.text}
            </b>
          )}{" "}
          <span class="comparison">{comparison}</span>
        </div>
      )}
    </>
  );
}
