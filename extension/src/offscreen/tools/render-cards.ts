import { MaxCards, type RenderCardsArgs, type Step, type TableColumn } from "../../connector/protocol.gen";
import { counted } from "../../values/words";
import { measureBehind } from "./measure-behind";
import { refused, shown } from "./render-table";
import type { Runner } from "./runner";

/** The most currencies, or other values of a metric's `per`, that each get their own cards. */
const maxRows = 12;

/** Cards are a table of one row, with each figure's column of the period before. */
export const renderCards: Runner<RenderCardsArgs> = async (args, { step }, workspace) => {
  const { dataset } = args;
  const measure = await measureBehind(step, workspace);
  const { length = 0, available = [] } = (await workspace.sandbox.columns(dataset, [])) ?? {};
  const per = measure?.measured?.per ?? [];
  const tooLong = refusalOfRows(dataset, length, measure);
  if (tooLong) return refused(step, "several_rows", tooLong, workspace);

  const asked = args.columns?.length ? args.columns : figuresAmong(available, per);
  if (asked.length > MaxCards) {
    const message = `${dataset} has ${asked.length} figures, and one step shows at most ${MaxCards} cards. Name those to show.`;
    return refused(step, "too_wide", message, workspace);
  }
  const cards = asked.map(({ column, previous }) => ({
    column,
    previous: previous || available.find((name) => name === `${column}_previous`),
  }));
  const names = new Set([...per, ...cards.flatMap(({ column, previous }) => [column, previous ?? column])]);
  const columns = Array.from(names, (column) => ({
    column,
    format: asked.find((one, at) => one.column === column || cards[at]?.previous === column)?.format,
  }));
  const made = await workspace.sandbox.table(step.id, { dataset, columns }, step.conventions);
  return shown(step, made, { measure: measure?.id, cards }, workspace);
};

/** Every column but those that are part of another's card. */
function figuresAmong(available: string[], per: string[]): TableColumn[] {
  const isPart = (name: string) => available.includes(/^(.+)_(previous|change)$/.exec(name)?.[1] ?? "");
  return available.filter((name) => !isPart(name) && !per.includes(name)).map((column) => ({ column }));
}

/** A metric that is kept per currency has a row for each, and those are never added. */
function refusalOfRows(dataset: string, length: number, measure?: Step): string | undefined {
  if (length <= 1) return undefined;
  const opening = `Cards show one row, and ${dataset} has ${counted(length, "row")}.`;
  if (!measure) return `${opening} Compute the totals as one row, or show these as a table.`;
  const per = measure.measured?.per ?? [];
  const { every, by = [] } = measure.args;
  const isPer = (column: string) => per.some((name) => name.toLowerCase() === column.toLowerCase());
  if (every || !by.every(isPer))
    return `${opening} Measure with no by and no every, or show these as a table.`;
  return length > maxRows
    ? `${opening} Keep to one ${per.join(" and ")} with where, or show these as a table.`
    : undefined;
}
