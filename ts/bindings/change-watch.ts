// Notices changes that Godot does not signal, by polling getters in native code.

import { type Node3D, VariantType } from "./generated/godot.ts";
import { type GetterCalls, native } from "./native.ts";
import type { BodyReader, Focus } from "./scene-functions.ts";

export type WatchedGetters = [object: object, calls: GetterCalls];

/** Each is a getter's name, or its name and arguments. */
export function getterCalls(...calls: (string | [string, ...unknown[]])[]): GetterCalls {
  return native.makeGetterCalls(calls.map((call) => (typeof call === "string" ? [call] : call)));
}

export function metadata(name: string): [string, ...unknown[]] {
  return ["get_meta", native.typed(name, VariantType.TYPE_STRING_NAME), 0];
}

/** The small whole numbers that stand for subjects in native code. */
export interface WatchKeys<Subject> {
  /** Undefined for one that has none, unless it `isNeeded`. */
  keyOf(subject: Subject, isNeeded: boolean): number | undefined;
  subjectOf(key: number): Subject;
  release?(subject: Subject): void;
}

class MappedKeys<Subject> implements WatchKeys<Subject> {
  private readonly keys = new Map<Subject, number>();
  private readonly subjects: (Subject | undefined)[] = [];
  private readonly unused: number[] = [];

  keyOf(subject: Subject, isNeeded: boolean): number | undefined {
    let key = this.keys.get(subject);
    if (key !== undefined || !isNeeded) return key;
    key = this.unused.pop() ?? this.subjects.length;
    this.keys.set(subject, key);
    this.subjects[key] = subject;
    return key;
  }

  subjectOf(key: number): Subject {
    return this.subjects[key] as Subject;
  }

  release(subject: Subject): void {
    const key = this.keys.get(subject) as number;
    this.keys.delete(subject);
    this.subjects[key] = undefined;
    this.unused.push(key);
  }
}

/** What is watched of a subject's node, beside its getters. */
export interface WatchedNode {
  node: Node3D;
  /** How far it extends from its origin, in units. It decides whether it is among the nearest. */
  reach: number;
  /** A move counts as a change. A shift of the origin is no move. */
  isPlaceWatched: boolean;
  /** For a PhysicsBody3D: all that this tells of it is watched. */
  bodyReader?: BodyReader;
}

export class ChangeWatch<Subject> {
  size = 0;
  private readonly watch = native.createWatch();

  constructor(private readonly keys: WatchKeys<Subject> = new MappedKeys()) {}

  /** The present values become the ones to compare with. With no node, a subject is always among the nearest. */
  set(subject: Subject, watched: WatchedGetters[], of?: WatchedNode): void {
    const key = this.keys.keyOf(subject, true) as number;
    this.size = native.setWatched(this.watch, key, watched, of?.node, of?.reach, of?.isPlaceWatched, of?.bodyReader);
  }

  delete(subject: Subject): void {
    const key = this.size > 0 ? this.keys.keyOf(subject, false) : undefined;
    if (key === undefined) return;
    this.keys.release?.(subject);
    this.size = native.endWatched(this.watch, key);
  }

  hasChanged(subject: Subject): boolean {
    return native.watchedGettersDiffer(this.watch, this.keys.keyOf(subject, false) ?? -1);
  }

  /**
   * Polls this share of the subjects, in turn, for at most `limitMs`. Returns those that have changed or been freed.
   */
  poll(share = 1, limitMs = Infinity): Subject[] {
    return this.size === 0 ? [] : this.subjectsOf(native.pollWatch(this.watch, Math.min(share, 1), limitMs));
  }

  /** Goes on sorting those nearest to the focus into tiers, which end at these ranks. It measures about `effort` distances. */
  rank(focus: Focus, ends: number[], effort: number): void {
    native.rankWatched(this.watch, focus, ends, effort);
  }

  /** As `poll`, within one of those tiers. */
  pollTier(tier: number, share: number, limitMs: number): Subject[] {
    return this.subjectsOf(native.pollWatchedTier(this.watch, tier, Math.min(share, 1), limitMs));
  }

  private subjectsOf(keys: Int32Array | undefined): Subject[] {
    const subjects: Subject[] = [];
    if (keys) for (let index = 0; index < keys.length; index++) subjects.push(this.keys.subjectOf(keys[index]));
    return subjects;
  }
}
