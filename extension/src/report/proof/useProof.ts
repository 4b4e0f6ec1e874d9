import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { failureOf } from "../../connector/error";
import type { Recipe } from "../../connector/protocol.gen";
import type { ReportClient } from "../client";
import { type Proof, prove } from "./prove";
import { type AskForFile, openTrial, type Witness } from "./witness";

/** The latest check of a recipe. With neither a proof nor an error, it is under way. */
export interface Check {
  /** See `substanceOf`. */
  of: string;
  proof?: Proof;
  error?: string;
}

export interface Prover {
  latest?: Check;
  /** Runs the recipe and compares it, unless that is under way for the same figures. */
  check(recipe: Recipe): Promise<Check>;
  /** Runs and compares another recipe than the one being edited. */
  compare(recipe: Recipe): Promise<Proof>;
  witness(): Promise<Witness>;
}

/** All of a recipe that its figures depend on, so that rewording a sentence does not outdate a check. */
export function substanceOf({
  environment,
  key,
  environments,
  written_for,
  period,
  parameters,
  blocks,
}: Recipe): string {
  const parts = blocks.map(({ step, reset, text }) =>
    step ? { ...step, title: "" } : (reset ?? text?.match(/\{\{ *s\d.*?\}\}/g)),
  );
  return JSON.stringify([
    environment,
    key,
    environments,
    written_for ?? period,
    parameters,
    parts.filter(Boolean),
  ]);
}

/** Checks recipes against the figures of a witness, which is opened when first needed. */
export function useProof(client: ReportClient, ask: AskForFile, openWitness: () => Promise<Witness>): Prover {
  const latest = useSignal<Check>();
  const witness = useRef<Promise<Witness>>(undefined);
  const pending = useRef<{ of: string; done: Promise<Check> }>(undefined);

  useEffect(() => () => void witness.current?.then(({ link }) => link.close()), []);

  function opened(): Promise<Witness> {
    witness.current ??= openWitness().catch((error) => {
      witness.current = undefined;
      throw error;
    });
    return witness.current;
  }

  async function compare(recipe: Recipe): Promise<Proof> {
    const before = await opened();
    const trial = await openTrial(client, recipe, ask, before);
    return prove(before, trial).finally(() => trial.link.close());
  }

  function check(recipe: Recipe): Promise<Check> {
    const of = substanceOf(recipe);
    if (pending.current?.of === of) return pending.current.done;
    latest.value = { of };
    const done: Promise<Check> = compare(recipe)
      .then(
        (proof) => ({ of, proof }),
        (error) => ({ of, error: failureOf(error).message }),
      )
      .then((outcome) => {
        if (pending.current?.done === done) [latest.value, pending.current] = [outcome, undefined];
        return outcome;
      });
    pending.current = { of, done };
    return done;
  }

  return { latest: latest.value, check, compare, witness: opened };
}
