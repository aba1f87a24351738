// Logs steal time: how long a virtual machine's host has kept its cores from it, which stops any program's mixer.

/** The column of /proc/stat's first line, and its unit. */
const STEAL_COLUMN = 8;
const TICK_MS = 10;
/** Chosen by hand, as more than the recording's latency and the time between two samples. */
const MARGIN_SECONDS = 0.2;

export class StealLog {
  private readonly samples: { seconds: number; stolenMs: number }[] = [];

  add(seconds: number, procStat: string): void {
    this.samples.push({ seconds, stolenMs: TICK_MS * Number(procStat.split(/\s+/)[STEAL_COLUMN]) });
  }

  /** Summed over the cores. */
  millisecondsRound(fromSeconds: number, untilSeconds: number): number {
    const { samples } = this;
    const before = samples.findLast(({ seconds }) => seconds <= fromSeconds - MARGIN_SECONDS) ?? samples[0];
    const after = samples.find(({ seconds }) => seconds >= untilSeconds + MARGIN_SECONDS) ?? samples.at(-1);
    return after ? after.stolenMs - before.stolenMs : 0;
  }
}
