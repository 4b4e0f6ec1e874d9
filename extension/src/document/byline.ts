import { EveryTenant, type Investigation, type Step } from "../connector/protocol.gen";
import { everyTenant, sourceOf, sourcesOf } from "../connector/sources";
import { leftOutOf, someOf } from "../connector/tenant";
import { filesRead } from "../connector/tools";
import { defaultLocale } from "../values/locale";
import { dayOf, stampOf } from "../values/stamps";
import type { Fact, RunDocument } from "./document";

type Dated = Pick<RunDocument, "at" | "investigation">;

/** The databases and files that some steps read. The tenants are those of the steps that the figures rest on, if that is known. */
export function sourceFacts(investigation: Investigation, steps: Step[], restsOn: Step[] = []): Fact[] {
  const queries = restsOn.some(({ tenants }) => tenants) ? restsOn : steps;
  const sources = sourcesOf(investigation).flatMap((source): Fact[] => {
    const { environment, key } = source;
    if (key !== EveryTenant)
      return [["Database", environment], ...(key ? [["Tenant", key] satisfies Fact] : [])];
    const left = leftOutOf(
      queries.filter((step) => sourceOf(investigation, step)?.environment === environment),
    );
    return [
      ["Database", environment],
      ["Tenants", everyTenant(source) + (left.length > 0 ? `, without ${someOf(left)}` : "")],
    ];
  });
  const [first, ...others] = sourcesOf(investigation).map(
    ({ conventions }) => conventions?.locale ?? defaultLocale,
  );
  if (first && others.some((locale) => locale !== first)) sources.push(["Numbers and dates", first]);
  return [...sources, ...filesRead(steps).map((name): Fact => ["File", name])];
}

/** When a run was made, on the business's clock. */
export function asOf({ at, investigation }: Dated): string {
  return stampOf(at, investigation.conventions);
}

/** For the `lang` of a page or a mail. */
export function languageOf({ investigation }: Dated): string {
  return investigation.conventions?.locale ?? "en";
}

export function bylineOf(doc: RunDocument): string {
  return [`Figures as of ${asOf(doc)}`, ...doc.facts.map(([name, value]) => `${name}: ${value}`)].join(" · ");
}

export function fileNameOf({ title, at, investigation }: RunDocument, ending: string): string {
  const start = [...title]
    .slice(0, 60)
    .join("")
    .replace(/[\s.?!]+$/, "");
  return `${start} ${dayOf(at, investigation.conventions?.timezone)}.${ending}`;
}
