import type { Columns, Environment, Privacy } from "../connector/protocol.gen";

/** What the model may read. The shield shows it, and a new investigation is held to it. */
export interface Terms {
  privacy: Privacy;
  columns: Columns;
}

const strictestFirst: Privacy[] = ["sealed", "summaries", "rows"];

/** The terms of an investigation that would use these environments, if there are any. */
export function termsOf(environments: Environment[], sealed = false): Terms | undefined {
  const privacy = strictestFirst.find((level) => environments.some((one) => one.privacy === level));
  const columns = {
    open: Object.fromEntries(environments.map(({ name, open_columns = [] }) => [name, open_columns])),
    private: [...new Set(environments.flatMap(({ private_columns = [] }) => private_columns))],
    code: environments.filter(({ code }) => code).map(({ name }) => name),
  };
  return privacy && { privacy: sealed ? "sealed" : privacy, columns };
}
