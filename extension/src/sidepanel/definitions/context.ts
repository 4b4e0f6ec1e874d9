import type {
  Definition,
  DefinitionTrial,
  Environment,
  Source,
  TestQuestion,
} from "../../connector/protocol.gen";
import type { Panel } from "../panel";
import type { Tab } from "../tab";
import { asRead } from "./form";

/** What the user has just done, which the list says at its top. */
export interface Outcome {
  text: string;
  approved?: { definition: Definition; trial: DefinitionTrial };
  undo?: () => Promise<unknown>;
}

/** A test question that is being written. `answered` is the SQL of an answer that it came from, which may be the wrong one. */
export type TestDraft = TestQuestion & { answered?: string };

/** What the list, a definition's page and the form all work with. */
export interface Context {
  panel: Panel;
  environment?: Environment;
  /** The environment, and the tenant that definitions are tried on. */
  source: Source;
  setKey: (key: string) => void;
  all: Definition[];
  curator: boolean;
  /** Shows a definition's page or, with none, the list. */
  show: (definition?: Definition) => void;
  /** Opens the form for a test question or, with none, closes it. */
  editTest: (draft?: TestDraft) => void;
  /** Makes a change, reads the list again, and shows it with the outcome. */
  change: (work: () => Promise<Outcome>) => Promise<void>;
}

export async function approve({ panel, source }: Context, definition: Definition): Promise<Outcome> {
  const trial = await panel.connector.approveDefinition(asRead(definition), source.key?.trim());
  return { text: `${definition.name} is approved.`, approved: { definition, trial } };
}

/** A new investigation of this environment alone, if there is room for one. */
export function newTab({ panel, source }: Context): Tab | undefined {
  panel.startNew();
  if (panel.failure.value) return undefined;
  panel.active.value.choose({ key: undefined, ...source, others: [] });
  return panel.active.value;
}
