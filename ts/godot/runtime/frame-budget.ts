// How long Earshot has held the present frame.

import { Engine } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";

/** Earshot stops each kind of work once it has held a frame for this many milliseconds. */
export const LIMITS_MS = {
  reading: 3.5,
  /** While the probe stands in, reading has this much however late it starts: the less in a frame past `arriving`. */
  leastReading: { usual: 1.5, late: 0.5 },
  arriving: 4.5,
  /** Following the cover of sounds with the probe. It counts from its own start. */
  probing: 1,
  /** Finding the bodies round sources after an edit. It counts from its own start. */
  retuning: 0.7,
  /** Judging who is audible. */
  surveying: 5,
  /** Starting the sounds that get no voice. It counts from its own start. */
  startingUnheard: 5,
  /** A sound past `solving` starts with no echoes and a rough tail. One past `starting` may wait one physics step. */
  oneShots: { tracing: 2.5, solving: 2.5, starting: 5 },
  /** A loop past `placing` runs unheard until the next tick, and one past `starting` until a later frame. */
  loops: { tracing: 0, solving: 0.5, placing: 2, starting: 3.5 },
};

/** Each takes a millisecond or more in one piece, so it waits for a frame that has not been held this long. */
export const CHORES = {
  standInProbe: { ms: 2, patienceFrames: 12 },
  tick: { ms: 5, patienceFrames: 2 },
  build: { ms: 4, patienceFrames: 15 },
};

class FrameBudget {
  lastFrameMs = 0;
  longestFrameMs = 0;
  /** The part of the last frame that was charged. */
  lastChargedMs = 0;
  private chargedMs = 0;
  private spentMs = 0;
  private enteredAtMs?: number;
  private isFilming?: boolean;

  /** Under Movie Maker there is always time, so that a capture repeats exactly. */
  get isLockstep(): boolean {
    this.isFilming ??= Engine.get_write_movie_path() !== "";
    return this.isFilming;
  }

  spend<Result>(work: () => Result): Result {
    if (this.enteredAtMs !== undefined) return work();
    const enteredAtMs = native.milliseconds();
    this.enteredAtMs = enteredAtMs;
    try {
      return work();
    } finally {
      this.spentMs += native.milliseconds() - enteredAtMs;
      this.enteredAtMs = undefined;
    }
  }

  /** For work outside `spend`. */
  charge(milliseconds: number): void {
    if (this.enteredAtMs !== undefined) return;
    this.spentMs += milliseconds;
    this.chargedMs += milliseconds;
  }

  isUnder(limitMs: number): boolean {
    if (this.isLockstep) return true;
    return this.spentMs + (this.enteredAtMs === undefined ? 0 : native.milliseconds() - this.enteredAtMs) < limitMs;
  }

  /** Returns whether there is time left, of this much from now. */
  timer(milliseconds: number): () => boolean {
    const untilMs = native.milliseconds() + milliseconds;
    return () => this.isLockstep || native.milliseconds() < untilMs;
  }

  endFrame(): void {
    this.lastFrameMs = this.spentMs;
    this.longestFrameMs = Math.max(this.longestFrameMs, this.spentMs);
    this.lastChargedMs = this.chargedMs;
    this.spentMs = 0;
    this.chargedMs = 0;
  }
}

export const budget = new FrameBudget();
