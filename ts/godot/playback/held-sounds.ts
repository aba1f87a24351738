// The sounds that have begun beside a part of the level that has not been read. The tracer would let them through its
// walls, so the probe solves them until it has been.
import type { Sound } from "./sound.ts";

/**
 * One that the probe cannot solve stays silent, for no longer than this. Chosen by hand: less lets it through the walls
 * of a large mesh that is still being built, and more keeps it silent while a game streams near it without a pause.
 */
const MAX_SILENT_SECONDS = 3;
/** Between two probes of one sound. Chosen by hand: less follows movement better, and leaves less time for reading. */
const PROBE_SECONDS = 0.1;
/** Some bodies join the physics a frame late. */
const UNSEEN_FRAMES = 2;

export interface HoldHost {
  /** Returns false where the probe cannot tell now. */
  probe(sound: Sound): boolean;
  join(sound: Sound): void;
}

interface Hold {
  sinceSeconds: number;
  frames: number;
  probedSeconds?: number;
}

export class HeldSounds {
  /** Whichever was probed longest ago comes first. */
  private readonly holds = new Map<Sound, Hold>();

  get sounds(): Iterable<Sound> {
    return this.holds.keys();
  }

  get size(): number {
    return this.holds.size;
  }

  add(sound: Sound, seconds: number, isProbed: boolean): void {
    this.holds.set(sound, { sinceSeconds: seconds, frames: 0, probedSeconds: isProbed ? seconds : undefined });
  }

  delete(sound: Sound): void {
    this.holds.delete(sound);
  }

  /** Each frame. It probes one. */
  follow(seconds: number, isLevelWhole: boolean, host: HoldHost): void {
    let due: [Sound, Hold] | undefined;
    for (const [sound, hold] of this.holds) {
      const isOverdue = hold.probedSeconds === undefined && seconds - hold.sinceSeconds > MAX_SILENT_SECONDS;
      if (isLevelWhole || isOverdue) {
        this.holds.delete(sound);
        host.join(sound);
      } else if (++hold.frames >= UNSEEN_FRAMES && seconds - (hold.probedSeconds ?? -Infinity) >= PROBE_SECONDS) {
        due ??= [sound, hold];
      }
    }
    if (!due || !host.probe(due[0])) return;
    this.holds.delete(due[0]);
    this.holds.set(due[0], { ...due[1], probedSeconds: seconds });
  }
}
