const secondsIn: Record<string, number> = { year: 360 * 86_400, mon: 30 * 86_400, day: 86_400 };

/**
 * The number by which the database orders a value that it sends as text, or else the cell.
 * PostgreSQL counts a month of an interval as 30 days, and gives all of a column's money the same decimals.
 */
export function magnitudeOf(cell: unknown, type?: string): unknown {
  if (typeof cell !== "string") return cell;
  if (type === "money" && /\d/.test(cell))
    return BigInt(cell.replace(/\D/g, "")) * (/[-(]/.test(cell) ? -1n : 1n);
  if (type !== "interval" && type !== "time") return cell;
  if (cell.endsWith("infinity")) return cell.startsWith("-") ? -Number.MAX_VALUE : Number.MAX_VALUE;
  let total = 0;
  for (const [, count, unit = ""] of cell.matchAll(/([-+]?\d+) (year|mon|day)/g))
    total += Number(count) * (secondsIn[unit] ?? 0);
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /(-?)(\d+):(\d+):([\d.]+)/.exec(cell) ?? [];
  return total + (sign ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}
