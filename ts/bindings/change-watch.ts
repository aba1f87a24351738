// Notices changes that Godot does not signal, by polling getters in native code.
import { type Node3D, VariantType } from "./generated/godot.ts";
import { type GetterCalls, native } from "./native.ts";

export type WatchedGetters = [object: object, calls: GetterCalls];

/** Each is a getter's name, or its name and arguments. */
export function getterCalls(...calls: (string | [string, ...unknown[]])[]): GetterCalls {
  return native.makeGetterCalls(calls.map((call) => (typeof call === "string" ? [call] : call)));
}

export function metadata(name: string): [string, ...unknown[]] {
  return ["get_meta", native.typed(name, VariantType.TYPE_STRING_NAME), 0];
}

export class ChangeWatch<Subject> {
  private readonly watch = native.createWatch();
  private readonly keys = new Map<Subject, number>();
  private readonly subjects = new Map<number, Subject>();
  private nextKey = 1;

  get size(): number {
    return this.keys.size;
  }

  /**
   * The getters' present values become the ones to compare with, and so does the place in the level of `placed`, which
   * a shift of the origin does not change.
   */
  set(subject: Subject, watched: WatchedGetters[], placed?: Node3D): void {
    const key = this.keys.get(subject) ?? this.nextKey++;
    this.keys.set(subject, key);
    this.subjects.set(key, subject);
    native.setWatchedGetters(this.watch, key, watched, placed);
  }

  delete(subject: Subject): void {
    const key = this.keys.get(subject);
    if (key === undefined) return;
    this.keys.delete(subject);
    this.subjects.delete(key);
    native.setWatchedGetters(this.watch, key, []);
  }

  hasChanged(subject: Subject): boolean {
    return native.watchedGettersDiffer(this.watch, this.keys.get(subject) ?? 0);
  }

  /**
   * Polls this share of the subjects, in turn, for at most `limitMs`. Returns those that have changed or been freed.
   */
  poll(share = 1, limitMs = Infinity): Subject[] {
    if (this.keys.size === 0) return [];
    const keys = native.pollWatch(this.watch, Math.min(share, 1), limitMs);
    return keys ? Array.from(keys, (key) => this.subjects.get(key) as Subject) : [];
  }
}
