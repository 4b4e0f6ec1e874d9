import { cpus, totalmem } from "node:os";
import { FORMATS, type Format } from "../tests/support/formats";
import { median, ROUNDS, ratio, type Spread, sum } from "./measure";
import type { Profile } from "./profile";

export const ENGINE_NAMES = { postgres: "PostgreSQL", mysql: "MariaDB" };

/** One engine at one size. Times are milliseconds, and sizes bytes. */
export interface Load {
  engine: keyof typeof ENGINE_NAMES;
  rows: number;
  /** A sample for each round. Of a large result, DBHub has only one, and `noBrowser` none. */
  time: Record<Format | "floor", number[]> & { dbhub?: number[]; noBrowser?: number[] };
  profiles: Record<Format | "floor", Profile>;
  wire: Record<Format, number>;
  connectorMemory: number;
  sandboxMemory: Record<Format, number[]>;
  toModel: number;
  /** Absent if it died. */
  dbhub?: { memory: number; toModel: number };
}

export const count = (n: number) => n.toLocaleString("en-US");
export const ms = (n: number) => `${n < 10 ? n.toFixed(1) : count(Math.round(n))} ms`;
export const times = (n: number) => `${n.toFixed(n < 10 ? 2 : 1)}×`;
export const size = (n: number) =>
  n < 1e5 ? `${(n / 1e3).toFixed(1)} KB` : `${(n / 1e6).toFixed(n < 1e7 ? 1 : 0)} MB`;

export const spreadOut = ({ median, low, high }: Spread, print = times) =>
  `${print(median)} (${print(low)} to ${print(high)})`;

const FORMAT_NAMES = { batches: "batches", lines: "JSON lines" };

function table(head: string[], rows: string[][]) {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** What a run has measured, printed as tables, from which docs/performance.md takes its figures. */
export class Results {
  readonly loads: Load[] = [];
  private readonly targets: string[][] = [];

  target(measure: string, target: string, measured: string, met: boolean) {
    this.targets.push([measure, target, measured, met ? "yes" : "**no**"]);
  }

  /** A ratio's target. One that lies within the spread could fall either way in another run, and its row says so. */
  atMost(measure: string, most: number, of: string, measured: Spread, detail = "") {
    const close = measured.low <= most && most < measured.high ? ", within the spread" : "";
    const met = measured.median <= most ? "yes" : "**no**";
    this.targets.push([measure, `at most ${most}× ${of}`, spreadOut(measured) + detail, met + close]);
  }

  toString() {
    return [
      `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB. Medians of ${ROUNDS} rounds at 350,000 and a million rows. In brackets is the middle half of the rounds' own ratios.`,
      this.speed(),
      this.bytes(),
      table(["measure", "target", "measured", "met"], this.targets),
      this.cpu(),
    ].join("\n\n");
  }

  private speed() {
    const rows = this.loads.map(({ time, ...load }) => [
      ...label(load),
      ms(median(time.floor)),
      ...FORMATS.map(
        (format) => `${ms(median(time[format]))}, ${spreadOut(ratio(time[format], time.floor))}`,
      ),
      load.dbhub ? `${ms(median(time.dbhub))}, ${times(median(time.dbhub) / median(time.floor))}` : "dies",
    ]);
    return table(["engine", "rows", "floor", "Reckon", "Reckon with JSON lines", "DBHub"], rows);
  }

  private bytes() {
    const rows = this.loads.map(({ dbhub, ...load }) => [
      ...label(load),
      ...FORMATS.map((format) => size(load.wire[format])),
      size(load.connectorMemory),
      ...FORMATS.map((format) => size(median(load.sandboxMemory[format]))),
      size(load.toModel),
      ...(dbhub ? [size(dbhub.memory), size(dbhub.toModel)] : ["dies", "dies"]),
    ]);
    const ours = [
      "on the wire",
      "as JSON lines",
      "connector's peak",
      "sandbox's peak",
      "with JSON lines",
      "to the model",
    ];
    return table(["engine", "rows", ...ours, "DBHub's peak", "DBHub to the model"], rows);
  }

  private cpu() {
    const rows = this.loads
      .filter(({ rows }) => rows === 1_000_000)
      .flatMap(({ engine, profiles }) =>
        FORMATS.map((format) => {
          const parts = ["rest", "connector", "sandbox", "browser"].map((name) =>
            profiles[format].spent(name),
          );
          const name = `${ENGINE_NAMES[engine]}, ${FORMAT_NAMES[format]}`;
          return [name, ...[profiles.floor.spent("rest"), sum(parts), ...parts].map(ms)];
        }),
      );
    return table(
      ["CPU time, a million rows", "floor", "Reckon", "database", "connector", "sandbox", "rest of Chromium"],
      rows,
    );
  }
}

const label = ({ engine, rows }: Pick<Load, "engine" | "rows">) => [ENGINE_NAMES[engine], count(rows)];
