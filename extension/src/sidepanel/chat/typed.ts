import { type Command, RememberCommand } from "../../connector/protocol.gen";
import { commands } from "../../connector/tools";
import { addressed } from "../../connector/typed";

const remember: Command = {
  name: RememberCommand,
  purpose: "Keep what a word means",
  syntax: `${RememberCommand} Active means an order in the last 90 days`,
  example: "It goes to the model as you type it, with each of your later questions.",
};

/** The commands that a draft could still become. */
export function completions(draft: string, environments: string[] = []): Command[] {
  const all = [...commands, remember];
  const forEach = (command: Command) =>
    takesEnvironment(command) && environments.length > 0
      ? environments.map((environment) => ({ ...command, name: addressed(command.name, environment) }))
      : command;
  return draft ? all.flatMap(forEach).filter(({ name }) => name.startsWith(draft)) : [];
}

export function takesEnvironment({ name }: Command): boolean {
  return name === "/sql" || name === "/measure" || name === RememberCommand;
}

/** The NAME of /sql@NAME. */
export function addressOf(draft: string): string | undefined {
  return /^\/\w+@(\S+)/.exec(draft)?.[1];
}

export function commandOf(draft: string): Command | undefined {
  const name = /^\/\w+(?=(@\S*)?\s)/.exec(draft)?.[0];
  return [...commands, remember].find((command) => command.name === name);
}
