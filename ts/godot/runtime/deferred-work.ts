// Work that waits for a frame with time to spare, up to a limit.

export class DeferredWork {
  private waitedFrames = 0;

  constructor(
    private readonly frameBudget: { isUnder(limitMs: number): boolean },
    private readonly limit: { ms: number; maxWaitFrames: number },
  ) {}

  /** Ask once a frame, and only while the work is due. `isFrameTaken` where other long work is yet to come. */
  mayRun(isFrameTaken = false): boolean {
    const mayRun =
      (!isFrameTaken && this.frameBudget.isUnder(this.limit.ms)) || this.waitedFrames >= this.limit.maxWaitFrames;
    this.waitedFrames = mayRun ? 0 : this.waitedFrames + 1;
    return mayRun;
  }
}
