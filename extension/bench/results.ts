import { cpus, totalmem } from "node:os";
import { ROUNDS, sum } from "./measure";
import type { Profile } from "./profile";

export const ENGINE_NAMES = { postgres: "PostgreSQL", mysql: "MariaDB" };

/** One engine at one size. Times are milliseconds, and sizes bytes. */
export interface Load {
  engine: keyof typeof ENGINE_NAMES;
  rows: number;
  floor: number;
  reckon: number;
  wire: number;
  connectorMemory: number;
  sandboxMemory: number;
  toModel: number;
  /** Absent if it died. */
  dbhub?: { time: number; memory: number; toModel: number };
}

export const count = (n: number) => n.toLocaleString("en-US");
export const ms = (n: number) => `${n < 10 ? n.toFixed(1) : count(Math.round(n))} ms`;
export const times = (n: number) => `${n.toFixed(n < 10 ? 2 : 1)}×`;
export const size = (n: number) =>
  n < 1e5 ? `${(n / 1e3).toFixed(1)} KB` : `${(n / 1e6).toFixed(n < 1e7 ? 1 : 0)} MB`;

function table(head: string[], rows: string[][]) {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** What a run has measured, printed as the tables of docs/performance.md. */
export class Results {
  readonly loads: Load[] = [];
  private readonly targets: string[][] = [];
  private readonly profiles: string[][] = [];

  profile(engine: Load["engine"], floor: Profile, reckon: Profile) {
    const parts = ["rest", "connector", "sandbox", "browser"].map((name) => reckon.spent(name));
    this.profiles.push([ENGINE_NAMES[engine], ...[floor.spent("rest"), sum(parts), ...parts].map(ms)]);
  }

  target(measure: string, target: string, measured: string, met: boolean) {
    this.targets.push([measure, target, measured, met ? "yes" : "**no**"]);
  }

  toString() {
    const label = ({ engine, rows }: Load) => [ENGINE_NAMES[engine], count(rows)];
    const speed = this.loads.map((load) => {
      const against = (time: number) => `${ms(time)}, ${times(time / load.floor)}`;
      return [
        ...label(load),
        ms(load.floor),
        against(load.reckon),
        load.dbhub ? against(load.dbhub.time) : "dies",
      ];
    });
    const bytes = this.loads.map(({ dbhub, ...load }) => [
      ...label(load),
      ...[load.wire, load.connectorMemory, load.sandboxMemory, load.toModel].map(size),
      ...(dbhub ? [size(dbhub.memory), size(dbhub.toModel)] : ["dies", "dies"]),
    ]);
    return [
      `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB. Medians of ${ROUNDS}.`,
      table(["engine", "rows", "floor", "Reckon", "DBHub"], speed),
      table(
        [
          "engine",
          "rows",
          "on the wire",
          "connector's peak",
          "sandbox's peak",
          "to the model",
          "DBHub's peak",
          "DBHub to the model",
        ],
        bytes,
      ),
      table(["measure", "target", "measured", "met"], this.targets),
      table(
        [
          "CPU time, a million rows",
          "floor",
          "Reckon",
          "database",
          "connector",
          "sandbox",
          "rest of Chromium",
        ],
        this.profiles,
      ),
    ].join("\n\n");
  }
}
