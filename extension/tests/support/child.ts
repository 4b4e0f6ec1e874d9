import { spawn } from "node:child_process";
import { once } from "node:events";

export interface ChildOptions {
  env?: Record<string, string>;
  cwd?: string;
}

/** This machine's own keys and model addresses must never reach a program under test. */
const PROVIDER_VARIABLE = /^(ANTHROPIC|OPENAI)_/;

/** A running program, with all that it has printed. */
export class Child {
  stdout = "";
  stderr = "";
  readonly process;
  /** The exit code, or null after a signal. */
  readonly exited: Promise<number | null>;

  constructor(command: string, args: string[], { env, cwd }: ChildOptions = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !PROVIDER_VARIABLE.test(name));
    this.process = spawn(command, args, { cwd, env: { ...Object.fromEntries(inherited), ...env } });
    this.exited = once(this.process, "close").then(([code]) => code);
    for (const stream of ["stdout", "stderr"] as const) {
      this.process[stream].setEncoding("utf8").on("data", (text) => {
        this[stream] += text;
      });
    }
  }

  /** Waits until a stream's output so far matches, and fails if the program ends first. */
  async printed(stream: "stdout" | "stderr", pattern: RegExp) {
    const ended = this.exited.then(() => "ended");
    for (;;) {
      const match = pattern.exec(this[stream]);
      if (match) return match;
      if ((await Promise.race([once(this.process[stream], "data"), ended])) === "ended") {
        throw new Error(`${this.process.spawnargs.join(" ")} ended without ${pattern}:\n${this.stderr}`);
      }
    }
  }

  async kill(signal: NodeJS.Signals) {
    this.process.kill(signal);
    await this.exited;
  }
}

export type RunOptions = ChildOptions & { input?: string };

/** Runs a program to its end. */
export async function run(command: string, args: string[], options: RunOptions = {}) {
  const child = new Child(command, args, options);
  child.process.stdin.end(options.input);
  return { code: await child.exited, stdout: child.stdout, stderr: child.stderr };
}

/** Runs a program that must succeed, and returns what it printed. */
export async function output(command: string, args: string[], options: RunOptions = {}) {
  const { code, stdout, stderr } = await run(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${code}:\n${stderr}`);
  return stdout;
}
