import type { SnippetResult } from "../../connector/protocol.gen";
import { installClock } from "../clock/install";
import { operands } from "../clock/operands";
import { ExactDecimal } from "../exact/decimal";
import { createExact } from "../exact/exact";
import type { Snippet, SnippetReport } from "../messages";
import { holdsOtherCurrency } from "../tables/currencies";
import { Encoder, liveCharacters } from "../values/encoder";
import { Log, valueParts } from "../values/parts";
import { Row } from "../values/row";
import { saveBuiltIns } from "./built-ins";
import { snippetError } from "./errors";
import { stripGlobal } from "./global";
import { operandsName, pairOperands, rewrite } from "./rewrite";

// Taken before the global is stripped. Under another name, eval runs code in the global scope.
const { setTimeout, eval: evaluate } = globalThis;

const firstRows = 100;

const neverSettles =
  "The snippet waits for something that never happens: the sandbox has no timers and no network.";

/** Thrown when a snippet has changed the realm in a way that cannot be undone. */
export const damaged = Symbol("damaged");

/** The global scope that one investigation's snippets and datasets share. */
export class Realm {
  readonly #builtInNames: Set<string>;
  readonly #restoreBuiltIns: () => boolean;
  #log = new Log();
  #runs = 0;
  #spellsCurrency = false;

  constructor(private readonly onLargeValue: (step: string, value: unknown) => void) {
    const log = (...values: unknown[]) => this.#log.add(values);
    const console = { log, info: log, warn: log, error: log, debug: log, table: log };
    installClock();
    this.#builtInNames = stripGlobal({ console, exact: createExact(), [operandsName]: operands });
    const globals = [...this.#builtInNames].map((name) => Reflect.get(globalThis, name));
    this.#restoreBuiltIns = saveBuiltIns([...globals, ExactDecimal, Row]);
  }

  /** Undoes any change to the built-ins. A snippet's getters can make one whenever its values are read. */
  restore(): void {
    if (!this.#restoreBuiltIns()) throw damaged;
  }

  bind(name: string, value: unknown): void {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: true });
  }

  unbind(name: string): void {
    if (!this.#builtInNames.has(name) && !Reflect.deleteProperty(globalThis, name)) throw damaged;
  }

  checkName(name: string): void {
    if (this.#builtInNames.has(name)) throw new SyntaxError(`${name} is built in. Choose another name.`);
  }

  async run(step: string, { code = "", currency }: Snippet): Promise<SnippetReport> {
    const script = `snippet${++this.#runs}`;
    const log = new Log();
    this.#log = log;
    let outcome: () => unknown = () => {
      throw new Error(neverSettles);
    };
    Promise.resolve()
      .then(() => this.#evaluate(code, script))
      .then(
        (value) => {
          outcome = () => value;
        },
        (error) => {
          outcome = () => {
            throw error;
          };
        },
      );
    // A timer fires only when every promise job has run, so a snippet cannot answer and go on working.
    const intact = await new Promise((resolve) => setTimeout(() => resolve(this.#restoreBuiltIns())));
    if (!intact) throw damaged;

    const logs = { logs: log.parts, more_logs: log.more };
    this.#spellsCurrency ||= /currency|ccy/i.test(code);
    try {
      const value = outcome();
      const encoder = new Encoder();
      const whole = encoder.encode(value, liveCharacters);
      if (whole === undefined) this.onLargeValue(step, value);
      const shown = whole === undefined ? encoder.abridge(value, liveCharacters) : whole;
      const snippet = { ...valueParts(value, encoder), ...logs, ...this.#currencies(value, currency) };
      return { snippet, value: shown, logs: log.lines };
    } catch (error) {
      const snippet = { error: snippetError(error, script), ...logs, ...this.#currencies(null, currency) };
      return { snippet, logs: log.lines };
    }
  }

  /** Code that spells no such column can only have copied one, as from JSON, and then a list's first rows show it. */
  #currencies(value: unknown, own?: string): Pick<SnippetResult, "other_currency"> {
    const variables = Object.getOwnPropertyDescriptors(globalThis);
    for (const name of this.#builtInNames) Reflect.deleteProperty(variables, name);
    const roots = [value, Object.defineProperties({}, variables)];
    const reach = this.#spellsCurrency ? Number.POSITIVE_INFINITY : firstRows;
    return holdsOtherCurrency(roots, own, reach) ? { other_currency: true } : {};
  }

  #evaluate(code: string, script: string): unknown {
    const { names, declarations, body } = rewrite(pairOperands(code));
    for (const name of names) this.checkName(name);
    evaluate(`${declarations}\n//# sourceURL=${script}`);
    return evaluate(`${body}\n//# sourceURL=${script}`);
  }
}
