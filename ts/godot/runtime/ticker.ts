// Hands ticks to the simulation thread, at a steady rate of frame time.
import type { DebugResults } from "../../acoustics/debug/inspector.ts";
import type { Quality } from "../../acoustics/scheduler/quality.ts";
import type { TickReply, TickRequest } from "../../acoustics/simulation.ts";
import { warnOnce } from "../../bindings/log.ts";
import { type NativeVoice, native } from "../../bindings/native.ts";
import { DeferredWork } from "./deferred-work.ts";
import { DEFERRED_WORK, frameBudget } from "./frame-budget.ts";
import { type Abridged, SharedRayCache } from "./shared-ray-cache.ts";

/** Frame times that add up to a tick's may fall short of it by rounding. */
const ROUNDING_SECONDS = 1e-4;
/**
 * After a tick this slow, new loops are solved at once, and not left to the next tick. Chosen by hand: less costs frame
 * time, and more leaves them silent for longer.
 */
const LATE_MS = 250;
/** The game is warned after this. Chosen by hand: less would warn of a machine that is only busy. */
const STALLED_MS = 1500;
/**
 * A tick is broken off after this. Under Movie Maker it may take its time. Chosen by hand: less could end a tick that
 * is only slow, and more recovers later from one that hangs.
 */
const TIMEOUT_MS = { realTime: 4000, movieMaker: 60_000 };

/** What the simulation thread sends back. */
export interface TimedReply extends TickReply {
  milliseconds: number;
  /** Only for a tick with a debug request. */
  inspection?: { debugResults: DebugResults; milliseconds: number };
}

export class Ticker {
  readonly totals = { ticks: 0, sources_solved: 0, inspected_ticks: 0 };
  lastTickMs = 0;
  private readonly thread: ReturnType<typeof native.startSimulation>;
  /** Undefined while no tick runs. */
  private busySeconds?: number;
  private readonly posting = new DeferredWork(frameBudget, DEFERRED_WORK.tick);
  private readonly rayCache = new SharedRayCache();
  private postedMs = 0;
  /** When the first tick since the last reply was posted. One that fails gives no reply. */
  private unansweredSinceMs?: number;
  private dueSeconds = 0;
  /** Under a simulated clock: a tick is run only once its time is over, since it publishes its tables as it runs. */
  private delayed?: { request: TickRequest<NativeVoice>; milliseconds: number };
  private lastSolved = 0;

  /** Under Movie Maker each tick is waited for, so that a capture repeats exactly. */
  constructor(private readonly take: (reply: TimedReply) => void) {
    this.thread = native.startSimulation(frameBudget.isRepeatable ? TIMEOUT_MS.movieMaker : TIMEOUT_MS.realTime);
  }

  /** Whether work left to the next tick may wait long. */
  get isLate(): boolean {
    const waitedMs = this.unansweredSinceMs === undefined ? 0 : frameBudget.nowMs() - this.unansweredSinceMs;
    return Math.max(waitedMs, this.lastTickMs) > LATE_MS;
  }

  /** Call it each frame. It takes in the last tick's reply. */
  isDue(seconds: number): boolean {
    const { delayed } = this;
    if (!delayed) this.collect(false);
    else if (frameBudget.nowMs() - this.postedMs >= delayed.milliseconds) {
      this.delayed = undefined;
      native.postTick(this.thread, this.rayCache.send(delayed.request));
      this.collect(true, delayed.milliseconds);
    }
    // With a fixed frame rate, frame time can run far ahead of the clock.
    if (this.busySeconds !== undefined) {
      const waitedMs = Math.min(1000 * (seconds - this.busySeconds), frameBudget.nowMs() - this.postedMs);
      if (waitedMs > STALLED_MS) this.warn();
    }
    return this.busySeconds === undefined && seconds >= this.dueSeconds - ROUNDING_SECONDS;
  }

  /** For a tick that is due, unless the frame is full. A late tick is not made up for. */
  run(seconds: number, { tickHz, rayShare }: Quality, prepare: () => TickRequest<NativeVoice>): void {
    if (!this.posting.mayRun()) return;
    this.dueSeconds = Math.max(this.dueSeconds, seconds - 0.5 / tickHz) + 1 / tickHz;
    const milliseconds = frameBudget.simulatedClock?.tickMs(rayShare, this.lastSolved);
    if (milliseconds === undefined) native.postTick(this.thread, this.rayCache.send(prepare()));
    else this.delayed = { request: prepare(), milliseconds };
    this.busySeconds = seconds;
    this.postedMs = frameBudget.nowMs();
    this.unansweredSinceMs ??= this.postedMs;
    if (frameBudget.isLockstep) this.collect(true);
  }

  /** A device must be let go of while Godot still has its renderer. */
  close(): void {
    native.stopSimulation(this.thread);
  }

  private warn(): void {
    warnOnce(
      "Earshot's simulation has stalled. Sounds play on, but do not follow movement until it is back. " +
        "If it keeps happening, play fewer sounds at once.",
    );
  }

  private collect(waits: boolean, simulatedMs?: number): void {
    const taken = this.busySeconds === undefined ? undefined : native.takeTick(this.thread, waits);
    if (!taken) return;
    this.busySeconds = undefined;
    if (!taken.reply) return;
    const reply = this.rayCache.receive(taken.reply as Abridged<TimedReply>);
    reply.milliseconds = simulatedMs ?? reply.milliseconds;
    this.lastSolved = reply.solvedCount;
    this.unansweredSinceMs = undefined;
    this.totals.ticks++;
    this.totals.sources_solved += reply.solvedCount;
    if (reply.inspection) this.totals.inspected_ticks++;
    this.lastTickMs = reply.milliseconds;
    this.take(reply);
  }
}
