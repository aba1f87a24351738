// Tells whether a level is coming in where there was none. A sound solved then would blare through its walls.

/** A level that keeps changing is never ready, and is traced as it is after this. */
const MOST_FRAMES = 3600;

export class Arrival {
  /** Since it began. Undefined while no level is coming. */
  private frames?: number;

  constructor(private readonly level: { isReady: boolean; isBlank: boolean }) {}

  isUnderWay(withinFrames = MOST_FRAMES): boolean {
    if (this.level.isReady) this.frames = undefined;
    else if (this.level.isBlank) this.frames ??= 0;
    return this.frames !== undefined && this.frames < withinFrames;
  }

  endFrame(): void {
    if (this.isUnderWay() && this.frames !== undefined) this.frames++;
  }
}
