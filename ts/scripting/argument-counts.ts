// A release build of Godot does not count a call's arguments, and crashes on too few.
import { neededArguments } from "../bindings/generated/game-tables.ts";

/** By the first of `owners` that has the method. */
export function minArguments(owners: string[], method: string): number {
  const entry = new RegExp(` ${method}:(\\d+)`);
  return Number(owners.map((owner) => entry.exec(neededArguments[owner] ?? "")).find(Boolean)?.[1] ?? 0);
}

export function counted(owners: string[], method: string, call: (values: unknown[]) => unknown) {
  const min = minArguments(owners, method);
  return (...values: unknown[]) => {
    if (min > 0 && values[min - 1] === undefined) throw new TypeError(`${method}() needs ${min} or more arguments`);
    return call(values);
  };
}
