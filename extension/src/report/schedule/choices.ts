import type { NewRun, Recipe, Report } from "../../connector/protocol.gen";
import { spoken } from "../../values/words";
import { asChosen } from "../periods";

/** The tenants and period of a run, and those of its values that the report does not start with. */
export function choicesBehind(run: Recipe, saved: Recipe): NewRun {
  const changed = (run.parameters ?? []).filter(
    ({ name, value }) => saved.parameters?.find((parameter) => parameter.name === name)?.value !== value,
  );
  return {
    key: run.key,
    keys: Object.fromEntries((run.environments ?? []).map(({ environment, key = "" }) => [environment, key])),
    period: run.period,
    values: Object.fromEntries(changed.map(({ name, value }) => [name, value])),
  };
}

/** The choices that a report takes as it is today, since the form has no field by which to clear another. */
export function fitted({ key, keys = {}, period, values = {} }: NewRun, { recipe, review }: Report): NewRun {
  const only = (chosen: Record<string, string>, names: string[] = []) =>
    Object.fromEntries(Object.entries(chosen).filter(([name]) => names.includes(name)));
  const own = period ?? recipe.period;
  return {
    key,
    keys: only(
      keys,
      recipe.environments?.map(({ environment }) => environment),
    ),
    period: own && review?.uses_period ? asChosen(own) : undefined,
    values: only(
      values,
      recipe.parameters?.map(({ name }) => name),
    ),
  };
}

/** What someone should know before they save a schedule with these choices, in the place of the stored ones. */
export function cautionsAbout(choices: NewRun, { review }: Report, stored: NewRun = {}): string[] {
  const dropped = Object.entries(stored.values ?? {}).filter(
    ([name]) => !Object.hasOwn(choices.values ?? {}, name),
  );
  const unmoving = review?.static
    ? ["This report's dates never move, so every run covers the same days."]
    : choices.period?.name === "custom"
      ? ["Custom dates never move, so every run covers the same days. A period such as Last month moves."]
      : [];
  return [
    ...dropped.map(
      ([name, value]) =>
        `This schedule set ${spoken(name)} to “${value}”. The report no longer has that parameter, so saving drops it.`,
    ),
    ...unmoving,
    ...(review?.notes ?? []),
  ];
}
