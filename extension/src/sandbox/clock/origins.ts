import { Columns, timestampLength } from "./columns";
import { type Kind, merged } from "./kind";

const msPerDay = 86_400_000;
const printedLength = "2025-03-01T10:00:00.000Z".length;

/** Tells a time's kind from where it can have come from: a column, or a Date that gave its number or its text. */
export class Origins {
  readonly columns = new Columns();
  /** Only a snippet is listened to, so that filtering a table cannot change a later result. */
  listening = false;
  /** The Dates that gave their numbers since the snippet last named `Date`. */
  #argument?: Kind;
  #last = { ms: Number.NaN, kind: "instant" as Kind };
  readonly #counted = { instants: false, days: false, clocks: false };
  readonly #printed = new Map<string, Kind>();

  /** In `new Date(d.getTime() + 1)`, `Date` is named first and called last. What comes between is its argument. */
  beginArgument(): void {
    this.#argument = undefined;
  }

  /** Notes that a time became a number. */
  counted(ms: number, kind: Kind): number {
    if (!this.listening || Number.isNaN(ms)) return ms;
    this.#argument = merged(this.#argument, kind);
    this.#last.ms = ms;
    this.#last.kind = kind;
    if (kind !== "written") this.#counted.instants = true;
    if (kind === "instant") return ms;
    if (ms % msPerDay === 0) this.#counted.days = true;
    else this.#counted.clocks = true;
    return ms;
  }

  /** Notes that a Date became text that ends in Z. That means an instant, until some other Date has done so. */
  printed(text: string, kind: Kind): string {
    if (this.listening && (kind !== "instant" || this.#printed.size > 0 || this.#zIsInDoubt()))
      this.#printed.set(text, merged(this.#printed.get(text), kind));
    return text;
  }

  /** The kind of the Date that has just given this very number. */
  ofLast(ms: number): Kind | undefined {
    return ms === this.#last.ms ? this.#last.kind : undefined;
  }

  ofNumber(ms: number): Kind {
    if (this.#argument) return this.#argument;
    const { instants, days, clocks } = this.#counted;
    const mayBeWritten = clocks || (days && ms % msPerDay === 0);
    if (!mayBeWritten || this.columns.holdEpoch(ms)) return "instant";
    return instants ? (this.ofLast(ms) ?? "either") : "written";
  }

  /** Of text that ends in Z, as both an instant and a column's wall clock do. */
  ofZ(text: string): Kind {
    const { columns } = this;
    const printed = text.length === printedLength ? this.#printed.get(text) : undefined;
    if (printed) return merged(columns.holding(text), printed);
    if (!this.#zIsInDoubt()) return "instant";
    if (text.length === timestampLength && !columns.had("instant") && !columns.has("array")) return "written";
    return columns.holding(text) ?? "either";
  }

  /** Of a reading with no offset, such as `new Date(2025, 2, 1)`. It is made to compare with the loaded columns. */
  ofReading(text?: string): Kind {
    const { columns } = this;
    const clocks = columns.has("timestamp") || columns.has("text");
    if (!columns.has("instant")) return clocks || columns.has("date") ? "written" : "instant";
    if (!clocks) return "instant";
    return text !== undefined && columns.holding(text) ? "written" : "unplaced";
  }

  #zIsInDoubt(): boolean {
    return this.columns.had("timestamp") || this.columns.has("array");
  }
}
