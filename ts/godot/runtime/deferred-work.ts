// Work that gives way to a full frame, though not for ever.

export class Chore {
  private waitedFrames = 0;

  constructor(
    private readonly budget: { isUnder(limitMs: number): boolean },
    private readonly limit: { ms: number; patienceFrames: number },
  ) {}

  /** Ask once a frame, and only while the work is due. `isFrameTaken` where other long work is yet to come. */
  mayRun(isFrameTaken = false): boolean {
    const mayRun =
      (!isFrameTaken && this.budget.isUnder(this.limit.ms)) || this.waitedFrames >= this.limit.patienceFrames;
    this.waitedFrames = mayRun ? 0 : this.waitedFrames + 1;
    return mayRun;
  }
}
