import { MAX_CATEGORIES } from "../../charts/limits";
import { type Args, type Step, TenantColumn } from "../../connector/protocol.gen";
import { typedChart } from "../../connector/typed";
import { spoken } from "../../values/words";

/** Up to this many periods read better as bars than as a line. */
const maxBars = 13;

export function titleOf({ metrics = [], by = [], every }: Args): string {
  const group = every ?? by[0];
  return spoken(metrics.join()) + (group ? ` by ${group.replaceAll("_", " ")}` : "");
}

/** The chart that suits a picked measure's rows, as a typed step. One figure, or too many groups to read, gets none. */
export function chartOf({ args, measured, tenants, rows = 0 }: Step): string | undefined {
  const { dataset, metrics: [metric = ""] = [], by = [], every, compare } = args;
  const group = every ? "period" : by[0];
  const x = group ?? (tenants && TenantColumn);
  const [series, ...morePer] = [...(measured?.per ?? []), ...(tenants && group ? [TenantColumn] : [])];
  if (!x || rows === 0 || morePer.length > 0 || (!every && rows > MAX_CATEGORIES.bar)) return undefined;
  const y = compare && !series ? [metric, `${metric}_previous`] : [metric];
  const type = every && rows > maxBars ? "line" : "bar";
  return `${typedChart({ dataset, type, x, y, series })} # ${titleOf(args)}`;
}
