import { MaxMessageBytes, type Source } from "../connector/protocol.gen";
import type { Form } from "./definitions/form";
import type { DraftState } from "./draft";

const maxDrafts = 20;

/** The environment and tenant key that the user picked, and any others beside them. */
export interface Choice {
  environment?: string;
  key?: string;
  others?: Source[];
  /** Seals it, whatever its environments allow. */
  sealed?: boolean;
}

interface Kept {
  choice?: Choice;
  /** Oldest first, by investigation. One that has not started has an empty id. */
  drafts?: [string, DraftState][];
  /** The investigation that was last in front. */
  front?: string;
  /** The definitions that are being written. */
  forms?: Form[];
}

/**
 * What the panel keeps between visits, for one user of one connector, whichever pairing they have.
 * It is in localStorage, whose writes need no waiting, so that closing the panel loses no keystroke.
 */
export class Memory {
  readonly #key: string;

  constructor(address: string, user: string) {
    this.#key = JSON.stringify([address, user]);
  }

  get kept(): Kept {
    return JSON.parse(localStorage.getItem(this.#key) ?? "{}");
  }

  keep(change: Kept): void {
    localStorage.setItem(this.#key, JSON.stringify({ ...this.kept, ...change }));
  }

  draft(id: string): DraftState | undefined {
    return new Map(this.kept.drafts).get(id);
  }

  keepDraft(id: string, draft?: DraftState): void {
    const drafts = this.kept.drafts?.filter(([other]) => other !== id) ?? [];
    const length = draft ? draft.text.length + (draft.setAside?.length ?? 0) : 0;
    if (draft && length > 0 && length <= MaxMessageBytes) drafts.push([id, draft]);
    this.keep({ drafts: drafts.slice(-maxDrafts) });
  }
}

/** The address that this browser was last paired with. */
export function lastAddress(): string | undefined {
  return localStorage.getItem("address") ?? undefined;
}

export function keepAddress(address: string): void {
  localStorage.setItem("address", address);
}
