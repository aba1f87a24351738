// Runs in which a source plays a steady tone.
import type { Run } from "../../capture/plan.ts";
import type { Pair, Scenario } from "../../scenario/scenario.ts";

/** Quiet enough for a source at the listener in a hard room, and clear of Movie Maker's 21 bits at 100 m. */
export const TONE_UNIT_SIZE = 0.2;

/** A tone from the first shot on, which moves with its source. The listener faces north, and the run ends with it. */
export function toneRun({ shots }: Scenario, { source, receiver }: Pair, tone: { hz: number; seconds: number }): Run {
  const [{ atSeconds }, { hz, seconds }] = [shots[0], tone];
  return {
    seconds: atSeconds + seconds,
    hasLevel: true,
    receiver,
    forwards: [0, 0, -1],
    sounds: [{ source, atSeconds, tone: { hz, seconds }, unitSize: TONE_UNIT_SIZE }],
  };
}

/** Lets what a run left in the air and in the room die away. */
export function restAfter(run: Run, seconds: number): Run {
  return { ...run, seconds, sounds: [] };
}
