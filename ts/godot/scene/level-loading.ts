// Tells whether a level is still loading. A sound that was solved then would be heard through its walls.

/**
 * A level that keeps changing is never ready, and is traced as it is after this many frames: a minute at 60 a second.
 * Chosen by hand: fewer could trace a large level half read.
 */
const MAX_FRAMES = 3600;

export class LevelLoading {
  /** Since it began. Undefined while no level is coming. */
  private frames?: number;

  constructor(private readonly level: { isReady: boolean; isBlank: boolean }) {}

  isUnderWay(withinFrames = MAX_FRAMES): boolean {
    // It is asked several times in every frame, and seldom has anything to find out.
    if (this.frames === undefined && !this.level.isBlank) return false;
    if (this.level.isReady) this.frames = undefined;
    else if (this.level.isBlank) this.frames ??= 0;
    return this.frames !== undefined && this.frames < withinFrames;
  }

  endFrame(): void {
    if (this.isUnderWay() && this.frames !== undefined) this.frames++;
  }
}
