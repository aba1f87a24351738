// How long Earshot has held the present frame.
import { native } from "./bridge/native.ts";
import { Engine } from "./generated/godot.ts";

export class FrameBudget {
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

  endFrame(): void {
    this.lastFrameMs = this.spentMs;
    this.longestFrameMs = Math.max(this.longestFrameMs, this.spentMs);
    this.lastChargedMs = this.chargedMs;
    this.spentMs = 0;
    this.chargedMs = 0;
  }
}
