// Chooses the sources that a tick solves, where there are more than it has time for. The renderer extrapolates the
// others.
import { MID, NEPERS_IN_60_DB } from "../math/bands.ts";
import type { Source } from "../source.ts";

export interface WaitingSource {
  source: Source;
  /** Since it was last solved, and since its late reverb was. */
  waitedTicks: number;
  reverbWaitedTicks: number;
  /** Since when, in game time, it has had only its tail left. */
  tailSinceSeconds?: number;
}

interface ScheduledSource<Entry> {
  entry: Entry;
  /** Otherwise it keeps its late reverb, which changes slowly and costs most. */
  renewsReverb: boolean;
}

/**
 * A source 20 dB louder than another is solved this many times as often, and no more however loud. Chosen by hand: more
 * leaves quiet sources staler.
 */
const MAX_PRIORITY_RATIO = 3;
const PRIORITY_ENERGY_RANGE = 100;
/**
 * In a crowd, one solve in this many renews the late reverb. Chosen by hand: fewer follow a room sooner, and lengthen
 * the tick.
 */
const SOLVES_PER_REVERB = 5;
/** A tick follows one tail for this many sources that it may solve. Chosen by hand: more leaves tails staler. */
const SOURCES_PER_TAIL = 8;
/**
 * What these cost, in solves that keep their late reverb, as timed in the benchmark's hall: a renewal of late reverb, a
 * search for diffraction paths, and a batch of rays at the `high` tier.
 */
const SOLVES_PER = { renewal: 2, search: 3, batch: 48 };
const PRIORITY_EXPONENT = Math.log(MAX_PRIORITY_RATIO) / Math.log(PRIORITY_ENERGY_RANGE);

function urgencyOf(energy: number, loudest: number): number {
  return Math.max(energy / loudest || 0, 1 / PRIORITY_ENERGY_RANGE) ** PRIORITY_EXPONENT;
}

/** Of the sounds that have only their tails left, those that are loudest now and have waited longest. */
export function scheduleTails<Entry extends WaitingSource>(waiting: Entry[], most: number, seconds: number): Entry[] {
  const count = Math.ceil(most / SOURCES_PER_TAIL);
  if (waiting.length <= count) return waiting;
  const energies = waiting.map(({ source: { last, reverb }, tailSinceSeconds = seconds }) => {
    const fallen = (NEPERS_IN_60_DB * (seconds - tailSinceSeconds)) / (reverb?.decaySeconds[MID] || 1);
    return (last?.energy ?? 0) * Math.exp(-fallen);
  });
  const loudest = Math.max(...energies);
  const ranked = waiting.map((entry, index) => ({
    entry,
    priority: entry.waitedTicks * urgencyOf(energies[index], loudest),
  }));
  return ranked
    .sort((a, b) => b.priority - a.priority)
    .slice(0, count)
    .map(({ entry }) => entry);
}

export function scheduleSources<Entry extends WaitingSource>(waiting: Entry[], most: number): ScheduledSource<Entry>[] {
  if (waiting.length <= most / 2) return waiting.map((entry) => ({ entry, renewsReverb: true }));
  let loudest = 0;
  for (const { source } of waiting) loudest = Math.max(loudest, source.last?.energy ?? 0);
  // One that has no table yet is silent, so it comes first. One whose change is held back may be about to be loud.
  const priorityOf = ({ source: { last, early }, waitedTicks }: Entry) =>
    last ? waitedTicks * (early.slew.heldSteps > 0 ? 1 : urgencyOf(last.energy, loudest)) : Number.MAX_VALUE;
  // Where nothing moves, only the late reverb is left to settle.
  const needsReverb = ({ source }: Entry) => !source.reverb || source.wasStill;
  const ranked = waiting.map((entry) => ({ entry, priority: priorityOf(entry), renewsReverb: needsReverb(entry) }));
  const scheduled = ranked.sort((a, b) => b.priority - a.priority).slice(0, most);
  // Time that no source takes is spent on late reverb.
  const reverbCount = Math.ceil(most / SOLVES_PER_REVERB + (most - scheduled.length) / 2);
  for (const chosen of scheduled
    .toSorted((a, b) => b.entry.reverbWaitedTicks - a.entry.reverbWaitedTicks)
    .slice(0, reverbCount))
    chosen.renewsReverb = true;
  return scheduled;
}

/** What a tick has done so far. */
export interface TickWork {
  solves: number;
  renewals: number;
  searches: number;
  /** Beyond what it would have traced in steady motion. */
  extraBatches: number;
}

/**
 * In a crowd, unusual work takes the place of up to half of the solves, so that a door or a corner makes no long tick.
 * The sources that it leaves out come first in the next.
 */
export function isTickFull({ solves, renewals, searches, extraBatches }: TickWork, most: number): boolean {
  const extraRenewals = Math.max(renewals - Math.ceil(most / SOLVES_PER_REVERB), 0);
  const extraSolves =
    SOLVES_PER.renewal * extraRenewals +
    SOLVES_PER.search * Math.max(searches - 1, 0) +
    SOLVES_PER.batch * extraBatches;
  return solves >= most / 2 && solves + extraSolves >= most;
}
