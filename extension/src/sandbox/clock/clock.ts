/** The environment's zone and locale, for `Date`, `Intl` and `exact`. No figure may depend on the machine. */
import { defaultLocale } from "../../values/locale";
import { instantAt, zoneOffsets } from "../../values/zones";
import type { Setting } from "../messages";
import { cannotTell, type Kind } from "./kind";
import { Origins } from "./origins";

/** The host's own Date, taken before a snippet's replaces it. Only its UTC methods may be used. */
export const HostDate = Date;

class Clock {
  readonly origins = new Origins();
  zone = "UTC";
  locale = defaultLocale;
  weekStart: Setting["weekStart"];
  #offsets?: (seconds: number) => number;

  /** Runs a snippet in a setting, which stays for any getters that the snippet leaves behind. */
  async during<T>({ zone, locale, weekStart }: Setting, run: () => Promise<T>): Promise<T> {
    this.zone = zone;
    this.locale = locale;
    this.weekStart = weekStart;
    this.#offsets = undefined;
    this.origins.listening = true;
    try {
      return await run();
    } finally {
      this.origins.listening = false;
    }
  }

  /** How many milliseconds the zone is ahead of UTC at an instant. */
  offset(ms: number): number {
    this.#offsets ??= zoneOffsets(this.zone);
    return Number.isNaN(ms) ? ms : 1000 * this.#offsets(Math.floor(ms / 1000));
  }

  /** The instant at which the zone's clocks show a reading. */
  place(reading: number): number {
    return Number.isNaN(reading) ? reading : instantAt(reading, this.zone);
  }

  /** Gives `read` what the calendar shows for a time, as milliseconds in UTC. */
  read<T>(ms: number, kind: Kind, read: (reading: number) => T): T {
    if (kind === "instant") return read(ms + this.offset(ms));
    return kind === "either" ? agreed(read(ms + this.offset(ms)), read(ms)) : read(ms);
  }
}

/** A worker has one realm, and so one clock. */
export const clock = new Clock();

/** A doubt that does not change the result is no reason to refuse it. */
export function agreed<T>(asInstant: T, asWritten: T): T {
  const same =
    Object.is(asInstant, asWritten) ||
    (typeof asInstant === "object" && JSON.stringify(asInstant) === JSON.stringify(asWritten));
  if (!same) throw cannotTell();
  return asInstant;
}
