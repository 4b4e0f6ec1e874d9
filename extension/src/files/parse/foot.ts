// Which rows are totals, balances or remarks. These are suggestions, which the preview shows and the user confirms.
import { isDate } from "./dates";
import { numberIn, numeralOf } from "./numbers";
import { isValue } from "./readings";
import { type Cell, commonest, filled, textOf } from "./sheet";

const rowsToJudgeBy = 200;
const maxFootRows = 10;

const totalWords =
  "(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|totaal|totale|totaux|suma|summa|razem|итого|合计|合計|(?:closing|ending) balance";
const isJustTotal = new RegExp(`^(?:${totalWords}) ?:?$`, "iu");
const namesTotal = new RegExp(`(?:^| )(?:${totalWords})(?:$|[ :])`, "iu");

const balanceWords =
  "(?:opening|closing|beginning|starting|ending|final|previous|new) balance|(?:balance )?(?:brought|carried) (?:forward|down)|balance [bc]/?[fd]|(?:anfangs|end|schluss|begin|eind)saldo|(?:alter|neuer) (?:saldo|kontostand)|saldo (?:inicial|final|iniziale|finale|anterior)|(?:ancien|nouveau) solde|solde (?:initial|final)";
const namesBalance = new RegExp(String.raw`^(?:${balanceWords})(?: ?:| (?:as|at|on|for) .*| \P{L}*)?$`, "iu");

/** How many of the last rows are totals or remarks. No row is blank. */
export function footOf(rows: Cell[][]): number {
  const usual = commonest(rows.slice(0, rowsToJudgeBy).map((row) => filled(row).length)).count;
  function isRemark(row: Cell[]): boolean {
    const [lone, ...others] = filled(row);
    if (usual <= 2 || lone === undefined || others.length > 0 || isValue(lone)) return false;
    // A word or two under other names could be a row that has only its name.
    return /\s.*\s|:/.test(textOf(lone)) || isValue(rows[0]?.[row.indexOf(lone)] ?? "");
  }
  let count = 0;
  for (; count < Math.min(maxFootRows, rows.length - 1); count++) {
    const at = rows.length - 1 - count;
    const row = rows[at] ?? [];
    const isSparse = filled(row).length < usual;
    const isLabelled =
      hasTotalLabel(row) || (isSparse && !row.some(isDate) && namesTotal.test(textOf(filled(row)[0])));
    if (!isLabelled && !isRemark(row) && !(isSparse && sumsUp(row, rows.slice(0, at)))) break;
  }
  return count;
}

export function hasTotalLabel(row: Cell[]): boolean {
  return isJustTotal.test(textOf(row.find((cell) => cell !== ""))) || isBalance(row);
}

/** A statement gives its balances a date, as it does its lines. */
export function isBalance(row: Cell[]): boolean {
  return row.some((cell) => typeof cell === "string" && namesBalance.test(cell)) && row.some(isValue);
}

/** After a date, "Total" may be a label, or who was paid. */
export function mayBeTotal(row: Cell[]): boolean {
  return (
    row.some((cell) => isJustTotal.test(textOf(cell))) && row.some((cell) => numberIn(cell) !== undefined)
  );
}

function sumsUp(row: Cell[], above: Cell[][]): boolean {
  return (
    // Among a few small numbers, 1, 2 and 3 are a coincidence.
    above.length > (filled(row).every(isValue) ? 1 : 3) &&
    !row.some(isDate) &&
    row.some((cell, column) =>
      ([".", ","] as const).some((mark) => {
        const total = Number(numeralOf(cell, mark) ?? 0);
        if (total === 0) return false;
        const sum = above.reduce((sum, other) => sum + Number(numeralOf(other[column] ?? "", mark) ?? 0), 0);
        return Math.abs(sum - total) < 0.005 && (column > 0 || filled(row).length === 1);
      }),
    )
  );
}
