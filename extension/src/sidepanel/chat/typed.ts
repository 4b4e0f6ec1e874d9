import type { Step } from "../../connector/protocol.gen";

export interface Command {
  name: string;
  purpose: string;
  syntax: string;
  example: string;
}

export const commands: Command[] = [
  {
    name: "/sql",
    purpose: "Run a query",
    syntax: "/sql [name =] SELECT …",
    example: "With a name, every row is kept here for /js and /chart.",
  },
  {
    name: "/js",
    purpose: "Calculate on its rows",
    syntax: "/js expression",
    example: "Such as exact.sum(orders.map(o => o.total))",
  },
  {
    name: "/chart",
    purpose: "Draw a chart",
    syntax: "/chart dataset type x [y,…] [by series]",
    example: "Types: bar, stacked_bar, line, area, scatter, pie, histogram, heatmap.",
  },
];

/** The commands that a draft could still become. */
export function completions(draft: string): Command[] {
  return draft ? commands.filter(({ name }) => name.startsWith(draft)) : [];
}

export function commandOf(draft: string): Command | undefined {
  const name = /^\/\w+(?=\s)/.exec(draft)?.[0];
  return commands.find((command) => command.name === name);
}

/** A step as the user would type it. Schema look-ups have no typed form. */
export function typedForm({ tool, args }: Step): string | undefined {
  if (tool === "query") return `/sql ${args.dataset ? `${args.dataset} = ` : ""}${args.sql}`;
  if (tool === "run_js") return `/js ${args.code}`;
  if (tool !== "render_chart") return undefined;
  const name = (column = "") =>
    /^\w+$/.test(column) && column.toLowerCase() !== "by" ? column : `"${column.replaceAll('"', '""')}"`;
  const words = [
    args.dataset,
    args.type,
    name(args.x),
    args.y?.map(name).join(","),
    args.series && `by ${name(args.series)}`,
  ];
  return `/chart ${words.filter(Boolean).join(" ")}`;
}
