import { type Command, type Step, type Tool, tools } from "./protocol.gen";

export const commands: Command[] = Object.values(tools).flatMap((tool) => tool?.command ?? []);

/** Whether a step's result is always in view, as a chart is. */
export function displays({ tool }: { tool: Tool }): boolean {
  return tools[tool]?.yields === "display";
}

/** Whether a step is one SQL statement, whoever wrote it. */
export function queries({ tool }: { tool: Tool }): boolean {
  return tools[tool]?.queries ?? false;
}

/** Whether a step brings rows from outside the sandbox. */
export function fetches({ tool }: { tool: Tool }): boolean {
  return queries({ tool }) || tool === "read_file";
}

/** The names of the files that steps have read. */
export function filesRead(steps: Step[]): string[] {
  return [...new Set(steps.flatMap(({ args, outcome }) => (outcome === "ok" && args.file) || []))];
}

/** Whether a step reads the application's source. It is a look-up too. */
export function readsCode({ tool }: { tool: Tool }): boolean {
  return tools[tool]?.reads_code ?? false;
}

export function isLookUp({ tool }: { tool: Tool }): boolean {
  return tools[tool]?.yields === "schema";
}

/** An answer that came with its steps is an entry if it was used, and nothing if not. It is never a step to a reader. */
export function isShown({ tool }: { tool: Tool }): boolean {
  return tool !== "answer";
}
