import type { Ability } from "./protocol.gen";

/** The forms of answer that this extension asks for. */
export const abilities: Ability[] = ["batches", "choices", "waiting"];
