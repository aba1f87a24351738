// Tells whether a level is coming in where there was none. A loop solved then would blare through its walls.

/** A small level is in by then. A large one is not waited for. */
const MOST_FRAMES = 15;

export class Arrival {
  /** Undefined while no level is coming. */
  private frames?: number;

  constructor(private readonly level: { isReady: boolean; isBlank: boolean }) {}

  isUnderWay(): boolean {
    if (this.level.isReady) this.frames = undefined;
    else if (this.level.isBlank) this.frames ??= 0;
    return this.frames !== undefined && this.frames < MOST_FRAMES;
  }

  endFrame(): void {
    if (this.isUnderWay() && this.frames !== undefined) this.frames++;
  }
}
