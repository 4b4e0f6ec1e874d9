import { readFileSync } from "node:fs";

/** How many times each thing is measured. The median counts. */
export const ROUNDS = Number(process.env.RECKON_BENCH_ROUNDS ?? 7);

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Milliseconds. */
export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs each job once a round, so that a slow spell of the machine falls on all alike. The first round only warms up. */
export async function inRounds<Name extends string>(
  jobs: Record<Name, () => Promise<number>>,
  rounds = ROUNDS,
) {
  const entries = Object.entries<() => Promise<number>>(jobs);
  const samples: number[][] = entries.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [i, [, job]] of entries.entries()) samples[i].push(await job());
  }
  const medians = entries.map(([name], i) => [name, median(samples[i].slice(1))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

function memory(pid: number, field: string) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return 1024 * Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(status)[1]);
}

/** The most that a process has ever had resident, in bytes. */
export const peakMemory = (pid: number) => memory(pid, "VmHWM");

/** What a process has resident now, without the program code that it shares with others. */
export const ownMemory = (pid: number) => memory(pid, "RssAnon");
