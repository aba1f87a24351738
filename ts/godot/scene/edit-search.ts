// Shares out a frame's search for edits, so that it costs a level of any size about the same.
import type { ChangeWatch } from "../../bindings/change-watch.ts";
import type { Focus } from "../../bindings/scene-functions.ts";

/**
 * Of each watch, this many that are nearest to the listener and the sounds keep their pace in a level of any size.
 * Chosen by hand: each costs a few microseconds a check, and with fewer an edit in the next room is heard later.
 */
const NEAREST_COUNT = 128;
/** They stop at this share of the frame. A longer frame is due more checks, and must not make the next one longer. */
const MAX_NEAREST_SHARE = 0.1;
/**
 * The rest are checked in turn, for this share of the frame in each watch: 0.03 ms at 60 frames a second. Chosen by
 * hand, for a target of 0.3 ms for all that Earshot does in a frame at rest. Less hears far edits later.
 */
const OTHERS_SHARE = 0.002;

export class EditSearch {
  /** With no focus, all are as near. With no time limit, as under Movie Maker, all keep their pace. */
  constructor(
    readonly frameSeconds: number,
    private readonly focus: Focus | undefined,
    private readonly hasTimeLimit: boolean,
  ) {}

  /** Returns those that have changed. Each is due a check in `roundSeconds`. */
  poll<Subject>(watch: ChangeWatch<Subject>, roundSeconds: number): Subject[] {
    const { frameSeconds, focus } = this;
    const share = frameSeconds / roundSeconds;
    const nearestMs = this.hasTimeLimit ? 1000 * frameSeconds * MAX_NEAREST_SHARE : Infinity;
    if (!focus || !this.hasTimeLimit || watch.size <= NEAREST_COUNT) return watch.poll(share, nearestMs);
    const changed = watch.pollNearest(focus, NEAREST_COUNT, share, nearestMs);
    return changed.concat(watch.poll(share, 1000 * frameSeconds * OTHERS_SHARE));
  }
}
