// Measures how long Earshot has held the present frame, and sets the limit for each kind of work.

import { Engine } from "../../bindings/generated/godot.ts";
import { native } from "../../bindings/native.ts";
import type { Timing } from "../../bindings/thread-pool.ts";
import { SimulatedClock } from "./simulated-clock.ts";

/**
 * Earshot stops each kind of work once it has held a frame for this many milliseconds. They are chosen by hand, for a
 * target of 8 ms in the longest frame. A larger one gets that work done in fewer, longer frames.
 */
export const LIMITS_MS = {
  /** This one is for a target of 4 ms in a frame that starts no sound. */
  reading: 3.3,
  /** While nodes wait to be read, reading gets at least this, however full the frame is. */
  minReading: 0.4,
  /** The probe, while it stands in for a loading level. */
  loading: 3,
  /** Updating the sounds' occlusion with the probe. It counts from its own start. */
  probing: 1,
  /** Finding the bodies round sources after an edit. It counts from its own start. */
  updatingTraits: 0.7,
  /** Measuring occlusion and openness for the voice budget and events. */
  measuring: 5,
  /** Starting the sounds that get no voice. It counts from its own start. */
  startingUnheard: 5,
  /**
   * A sound past `solving` starts with no reflections and a rough reverb. One past `starting` may wait one physics
   * step.
   */
  oneShots: { tracing: 2.5, solving: 2.5, starting: 5 },
  /** A loop past `placing` runs unheard until the next tick, and one past `starting` until a later frame. */
  loops: { tracing: 0, solving: 0.5, placing: 2, starting: 3.5 },
};

/**
 * Each of these takes a millisecond or more and cannot be cut short: a probe takes 3 to 5 ms among 800,000 triangles.
 * So each waits for a frame that has been held for less than `ms`, but for no more than `maxWaitFrames`. Chosen by
 * hand: waiting longer evens out frames, and leaves the sound staler.
 */
export const DEFERRED_WORK = {
  standInProbe: { ms: 2, maxWaitFrames: 12 },
  tick: { ms: 5, maxWaitFrames: 2 },
};

class FrameBudget {
  lastFrameMs = 0;
  longestFrameMs = 0;
  /** The part of the last frame that was charged. */
  lastChargedMs = 0;
  private chargedMs = 0;
  private spentMs = 0;
  private enteredAtMs?: number;
  private knownTiming?: Timing;
  private clock?: SimulatedClock;

  get timing(): Timing {
    if (this.knownTiming) return this.knownTiming;
    this.clock = SimulatedClock.ofThisRun();
    this.knownTiming = this.clock ? "simulated" : Engine.get_write_movie_path() === "" ? "realTime" : "lockstep";
    return this.knownTiming;
  }

  get simulatedClock(): SimulatedClock | undefined {
    return this.timing === "simulated" ? this.clock : undefined;
  }

  /** Under Movie Maker there is always time, unless the clock is simulated. */
  get isLockstep(): boolean {
    return this.timing === "lockstep";
  }

  /** Under Movie Maker nothing may depend on the wall clock, so that a capture repeats exactly. */
  get isRepeatable(): boolean {
    return this.timing !== "realTime";
  }

  /** For waits that last over frames. */
  nowMs(): number {
    return this.simulatedClock ? 1000 * this.simulatedClock.seconds : native.milliseconds();
  }

  spend<Result>(work: () => Result): Result {
    if (this.enteredAtMs !== undefined) return work();
    const enteredAtMs = this.workMs();
    this.enteredAtMs = enteredAtMs;
    try {
      return work();
    } finally {
      this.spentMs += this.workMs() - enteredAtMs;
      this.enteredAtMs = undefined;
    }
  }

  /** For work outside `spend`. */
  charge(milliseconds: number): void {
    if (this.enteredAtMs !== undefined || this.simulatedClock) return;
    this.spentMs += milliseconds;
    this.chargedMs += milliseconds;
  }

  isUnder(limitMs: number): boolean {
    return this.isLockstep || this.leftUntil(limitMs) > 0;
  }

  leftUntil(limitMs: number): number {
    this.clock?.charge("step");
    return limitMs - this.spentMs - (this.enteredAtMs === undefined ? 0 : this.workMs() - this.enteredAtMs);
  }

  /** Returns whether there is time left, of this much from now. */
  timer(milliseconds: number): () => boolean {
    if (this.isLockstep) return () => true;
    const { clock } = this;
    const untilMs = this.workMs() + milliseconds;
    if (!clock) return () => native.milliseconds() < untilMs;
    return () => {
      clock.charge("step");
      return clock.workMs < untilMs;
    };
  }

  endFrame(): void {
    this.lastFrameMs = this.spentMs;
    this.longestFrameMs = Math.max(this.longestFrameMs, this.spentMs);
    this.lastChargedMs = this.chargedMs;
    this.spentMs = 0;
    this.chargedMs = 0;
  }

  private workMs(): number {
    return this.simulatedClock?.workMs ?? native.milliseconds();
  }
}

export const frameBudget = new FrameBudget();
