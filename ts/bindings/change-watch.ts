// Notices changes that Godot does not signal, by asking getters again in native code.
import { VariantType } from "./generated/godot.ts";
import { native, type Questions } from "./native.ts";

export type Probe = [object: object, questions: Questions];

/** Each is a getter's name, or its name and arguments. */
export function ask(...calls: (string | [string, ...unknown[]])[]): Questions {
  return native.makeQuestions(calls.map((call) => (typeof call === "string" ? [call] : call)));
}

export function metadata(name: string): [string, ...unknown[]] {
  return ["get_meta", native.typed(name, VariantType.TYPE_STRING_NAME), 0];
}

export class Watch<Subject> {
  private readonly watch = native.createWatch();
  private readonly keys = new Map<Subject, number>();
  private readonly subjects = new Map<number, Subject>();
  private nextKey = 1;

  get size(): number {
    return this.keys.size;
  }

  /** The answers as they are now count as known. */
  set(subject: Subject, probes: Probe[]): void {
    const key = this.keys.get(subject) ?? this.nextKey++;
    this.keys.set(subject, key);
    this.subjects.set(key, subject);
    native.setProbes(this.watch, key, probes);
  }

  delete(subject: Subject): void {
    const key = this.keys.get(subject);
    if (key === undefined) return;
    this.keys.delete(subject);
    this.subjects.delete(key);
    native.setProbes(this.watch, key, []);
  }

  hasChanged(subject: Subject): boolean {
    return native.probesDiffer(this.watch, this.keys.get(subject) ?? 0);
  }

  /** Asks this share of the subjects, in turn, for at most so long. Returns those that have changed or been freed. */
  sweep(share = 1, limitMs = Infinity): Subject[] {
    if (this.keys.size === 0) return [];
    const keys = native.sweep(this.watch, Math.min(share, 1), limitMs);
    return keys ? Array.from(keys, (key) => this.subjects.get(key) as Subject) : [];
  }
}
