// Picks the frames for the checks that need not be made in each. Most of what one costs is bringing its code and data into
// the processor's caches, so three frames' worth costs little more than one's.

/** Just under three frames at 60 a second. Chosen by hand: more finds edits later, and makes those frames longer. */
const UPKEEP_SECONDS = 0.045;

export class Upkeep {
  private seconds = 0;

  /** Each frame. Returns the time since the last upkeep, or 0 where none is due. It avoids a tick's frame if it can. */
  take(frameSeconds: number, isTickDue: boolean): number {
    const hasWaited = this.seconds >= UPKEEP_SECONDS || frameSeconds >= UPKEEP_SECONDS;
    const seconds = this.seconds + frameSeconds;
    const isDue = hasWaited || (seconds >= UPKEEP_SECONDS && !isTickDue);
    this.seconds = isDue ? 0 : seconds;
    return isDue ? seconds : 0;
  }
}
