// Whose CPU time a piece of work takes.
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { median, sum } from "./measure";

const TICK_MS = 10;

function processTime(pid: number) {
  const [, fields] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ");
  const [user, system] = fields.split(" ").slice(11, 13).map(Number);
  return (user + system) * TICK_MS;
}

const machineTime = () => sum(cpus().map(({ times }) => times.user + times.sys + times.irq));

/** Milliseconds of CPU for each named group of processes, and as `rest` for all else on the machine. */
export class Profile {
  private readonly samples: Record<string, number[]> = {};

  async record<T>(groups: Record<string, number[]>, work: () => Promise<T>) {
    const read = () => {
      const own = Object.values(groups).map((pids) => sum(pids.map(processTime)));
      return [...own, machineTime() - sum(own)];
    };
    const before = read();
    const result = await work();
    const after = read();
    for (const [i, name] of [...Object.keys(groups), "rest"].entries()) {
      this.samples[name] = [...(this.samples[name] ?? []), after[i] - before[i]];
    }
    return result;
  }

  /** The median, without the first sample, which only warms up. */
  spent(name: string) {
    return median(this.samples[name].slice(1));
  }
}
