import { decode, type Tagged } from "./tagged";
import { type Clock, clockOf } from "./times";

/** A step's zone, currency and locale, which the connector fixed from what it could read. As in the protocol. */
export interface Conventions {
  timezone?: string;
  currency?: string;
  locale?: string;
  /** The names under which text that ends in Z is a reading of some clock, and no instant. */
  wall_clocks?: string[];
  all_wall_clocks?: boolean;
  zone_in_doubt?: boolean;
}

/** A step's conventions as they hold for the values under one name. */
export function conventionsUnder(name: string, { wall_clocks, ...rest }: Conventions = {}): Conventions {
  return wall_clocks?.includes(name) ? { ...rest, all_wall_clocks: true } : rest;
}

/** Whether a column seems to say which currency its row's amounts are in. The connector's database/currency.go tells the same. */
export function namesCurrency(column: string): boolean {
  return /(currency|ccy)[_ ]?(code|id|iso)?(_\d+)?$/i.test(column);
}

/** Reads a value as a time. An instant is moved into the zone, and anything else stays as it is written. */
export function clockIn(value: Tagged, { timezone, all_wall_clocks }: Conventions): Clock | undefined {
  const decoded = decode(value);
  if (!("text" in decoded)) return undefined;
  const isWallClock = all_wall_clocks && decoded.kind === "string";
  return clockOf(isWallClock ? withoutZ(decoded.text) : decoded.text, timezone);
}

export function withoutZ(text: string): string {
  return text.replace(/^(\d{4}-\d\d-\d\d[T ][\d:.]+)Z$/, "$1");
}

/** The zone that a time must name wherever it is shown, if any. */
export function doubtedZone(clock: Clock | undefined, conventions: Conventions): string | undefined {
  return clock?.zoned && conventions.zone_in_doubt ? (conventions.timezone ?? "UTC") : undefined;
}
