import { markInPicture } from "../charts/draw";
import { madeOf } from "./behind";
import { streamAt } from "./files";
import type { Commands } from "./link";
import type { Hold } from "./registry";
import { exportCSV, tableOf } from "./tables";

export function commandsOn({ workspace, turns }: Hold): Commands {
  return {
    sandboxStarts: () => workspace.sandbox.starts(),
    send: (text, replaces) => turns.send({ text, replaces }),
    redraw: (text, replaces) => turns.send({ text, replaces, redraw: true }),
    async attach(file, url) {
      workspace.files.attaching = await streamAt(url);
      await turns.send({ file });
    },
    giveFile: async (step, url) => workspace.files.give(step, url ? await streamAt(url) : undefined),
    keptFile: async (origin) => workspace.files.kept(origin),
    recompute: () => turns.send({ recompute: true }),
    resume({ grant, groups }) {
      workspace.groups = groups;
      return turns.resume(grant);
    },
    stop: () => turns.stop(),
    refresh: () => turns.refresh(),
    page: (source, offset, limit, selection) =>
      workspace.sandbox.page(tableOf(source, workspace), offset, limit, selection),
    async markAt(step, width, point) {
      const model = workspace.thread.results[step]?.chart?.model;
      return model && markInPicture(model, width, point);
    },
    madeOf: (step, place) => madeOf(workspace, step, place),
    sum: (source, column, selection) => workspace.sandbox.sum(tableOf(source, workspace), column, selection),
    csv: (source, selection) => exportCSV(workspace, source, selection),
  };
}
