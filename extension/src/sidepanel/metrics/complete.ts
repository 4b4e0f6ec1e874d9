import { type Catalog, grains } from "../../connector/catalog";
import { measureName } from "../../connector/typed";
import { offered, PERIODS } from "../../report/periods";
import type { Completion } from "../../ui/code/complete";

const maxCompletions = 8;
const keyword = /^(by|every|in|compare|with|where|and)$/i;

/** What the word before the caret of a typed /measure could become, going by the last keyword. */
export function completeMeasure(text: string, caret: number, catalog: Catalog): Completion[] {
  const from = text.slice(0, caret).search(/(?<![^\s,=])[^\s,=]*$/);
  const [before, word] = [text.slice(0, from), text.slice(from, caret).toLowerCase()];
  const words = before.split(/[\s,]+/).filter(Boolean);
  if (words.length === 0 || /['#]/.test(before.replace(/'[^']*'/g, "")) || /\w/.test(text.charAt(caret)))
    return [];

  const last = words.findLast((one) => keyword.test(one));
  const [clause, isFiltering] = [last?.toLowerCase(), words.some((one) => /^where$/i.test(one))];
  const startsItem = /[,=]\s*$/.test(before) && !isFiltering;
  if (!startsItem && words.length > 1 && words.at(-1) !== last) return [];

  const plain = (names: string[]) => names.map((name) => ({ name, detail: "" }));
  const columns = () =>
    catalog.columnsOf(words).map(({ name, type = "" }) => ({ name: measureName(name), detail: type }));
  const choices: Record<string, () => Omit<Completion, "from">[]> = {
    metrics: () => catalog.metrics.map(({ name, text }) => ({ name: measureName(name), detail: text })),
    by: columns,
    where: columns,
    and: columns,
    every: () => plain(offered(grains, catalog.calendar)),
    in: () =>
      plain(
        isFiltering
          ? []
          : offered(Object.keys(PERIODS), catalog.calendar).filter((name) => name !== "custom"),
      ),
    compare: () => plain(["previous", "year_before"]),
    with: () => plain(["total"]),
  };
  const all = choices[clause ?? "metrics"]?.() ?? [];
  if (all.some(({ name }) => name.toLowerCase() === word)) return [];
  const placeOf = ({ name }: { name: string }) => name.toLowerCase().indexOf(word);
  return all
    .filter((choice) => placeOf(choice) >= 0)
    .sort((a, b) => Math.sign(placeOf(a)) - Math.sign(placeOf(b)))
    .slice(0, maxCompletions)
    .map((choice) => ({ ...choice, from }));
}
