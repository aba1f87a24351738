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
  // One that has no table yet is silent, so it comes first.
  const priorityOf = ({ source: { last }, waitedTicks }: Entry) =>
    last ? waitedTicks * urgencyOf(last.energy, loudest) : Number.MAX_VALUE;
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
