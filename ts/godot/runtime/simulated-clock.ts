// Stands in for the wall clock under Movie Maker, so that the real-time path can be recorded, and repeats exactly. Time
// passes with the frames, and each kind of work takes a fixed time.
import { Engine, OS } from "../../bindings/generated/godot.ts";

/** It turns the clock on. Its value says how many times slower the machine is than the one below. */
const VARIABLE = "EARSHOT_SIMULATED_CLOCK";

/** From docs/internals/performance.md. */
const COSTS_MS = {
  /** What is done between two looks at the clock, such as reading a collider. */
  step: 0.055,
  frame: 0.6,
  /** An eighth of a batch of rays. */
  tracing: 2.1,
  /** A new sound's first table. */
  start: 1,
  /** On a worker thread. */
  builtTriangle: 0.0016,
  /** With the next, a tick. */
  batch: 17,
  solvedSource: 0.2,
};

export class SimulatedClock {
  /** Of the frames so far. */
  seconds = 0;
  /** Of the main thread's work so far. */
  workMs = 0;

  private constructor(private readonly slowness: number) {}

  static ofThisRun(): SimulatedClock | undefined {
    const slowness = Engine.get_write_movie_path() === "" ? 0 : Number(OS.get_environment(VARIABLE));
    return slowness > 0 && Number.isFinite(slowness) ? new SimulatedClock(slowness) : undefined;
  }

  endFrame(frameSeconds: number): void {
    this.seconds += frameSeconds;
    this.workMs += this.slowness * COSTS_MS.frame;
  }

  charge(work: "step" | "tracing" | "start"): void {
    this.workMs += this.slowness * COSTS_MS[work];
  }

  /** At most, since a tick in a still scene traces nothing. */
  tickMs(rayShare: number, solvedSources: number): number {
    return this.slowness * (rayShare * COSTS_MS.batch + solvedSources * COSTS_MS.solvedSource);
  }

  /** Returns whether a job that begins now on a worker thread is done. */
  startJob(triangles: number): () => boolean {
    const doneSeconds = this.seconds + (this.slowness * triangles * COSTS_MS.builtTriangle) / 1000;
    return () => this.seconds >= doneSeconds;
  }
}
