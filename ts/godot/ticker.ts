// Hands ticks to the simulation thread, at a steady rate of frame time.
import type { TickReply, TickRequest } from "../acoustics/simulation.ts";
import { TUNING } from "../acoustics/tuning.ts";
import { type NativeVoice, native } from "./bridge/native.ts";

/** Frame times that add up to a tick's may fall short of it by rounding. */
const ROUNDING_SECONDS = 1e-4;

export class Ticker {
  readonly totals = { ticks: 0, sources_solved: 0 };
  private readonly thread = native.startSimulation();
  private isBusy = false;
  private dueSeconds = 0;

  /** In lockstep each tick is waited for, so that a capture repeats exactly. */
  constructor(
    private readonly isLockstep: boolean,
    private readonly take: (reply: TickReply) => void,
  ) {}

  /** Call it each frame. A late tick is not made up for. */
  run(seconds: number, prepare: () => TickRequest<NativeVoice>): void {
    this.collect(false);
    if (this.isBusy || seconds < this.dueSeconds - ROUNDING_SECONDS) return;
    this.dueSeconds = Math.max(this.dueSeconds, seconds - 0.5 / TUNING.tickHz) + 1 / TUNING.tickHz;
    native.postTick(this.thread, prepare());
    this.isBusy = true;
    if (this.isLockstep) this.collect(true);
  }

  private collect(waits: boolean): void {
    const taken = this.isBusy ? native.takeTick(this.thread, waits) : undefined;
    if (!taken) return;
    this.isBusy = false;
    const reply = taken.reply as TickReply | undefined;
    if (!reply) return;
    this.totals.ticks++;
    this.totals.sources_solved += reply.solvedCount;
    this.take(reply);
  }
}
