// Turns bad values into one clear warning and a usable value.
import { warnOnce } from "./bridge/log.ts";

/** `range` begins "min,max". `owner` is asked only for a bad value. */
export function withinRange(value: number, range: string, fallback: number, owner: () => string): number {
  const [least, most] = range.split(",", 2).map(Number);
  if (value >= least && value <= most) return value;
  const used = Number.isNaN(value) ? fallback : Math.min(Math.max(value, least), most);
  warnOnce(`${owner()} is ${value}, which is not between ${least} and ${most}. Using ${used}.`);
  return used;
}
