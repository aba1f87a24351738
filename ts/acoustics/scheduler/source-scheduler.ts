// Chooses the sources that a tick solves, where there are more than it has time for. The renderer extrapolates the
// others.
import { USUAL_TICK_HZ } from "../../shared/constants.ts";
import { MID, NEPERS_IN_60_DB } from "../math/bands.ts";
import type { Source, Turn } from "../source.ts";
import type { Quality } from "./quality.ts";

export interface WaitingSource {
  source: Source;
  /** Since it was last solved, and since its late reverb was. */
  waitedTicks: number;
  reverbWaitedTicks: number;
  /** Since when, in game time, it has had only its tail left. */
  tailSinceSeconds?: number;
  /** The change detector has found a reason to solve it soon. */
  mayHaveChanged: boolean;
}

interface ScheduledSource<Entry> extends Turn {
  entry: Entry;
}

/** What a tick has time for. */
export interface Capacity {
  most: number;
  /** What the last one did solve, and the time since. */
  lastSolves: number;
  tickSeconds: number;
}

/**
 * A source 20 dB louder than another is solved this many times as often, and no more however loud. Chosen by hand: more
 * leaves quiet sources staler.
 */
const MAX_PRIORITY_RATIO = 3;
const PRIORITY_ENERGY_RANGE = 100;
/**
 * A source is solved more often in proportion to how fast its level changes, from `dbPerSecond` on, and up to `most`
 * times as often as a loud and steady one. Both are chosen by hand: more leaves the steady ones staler.
 */
const CHANGING = { dbPerSecond: 3, most: 3 };
/** The same for one that the change detector has marked. Chosen by hand: less leaves a door waiting for steady sources. */
const UNKNOWN_CHANGE_WEIGHT = 6;
/**
 * One that has waited for this many rounds of equal turns counts as changing fast. Chosen by hand: less leaves fewer turns
 * for the sources that change.
 */
const LONGEST_WAIT_ROUNDS = 1.5;
/**
 * In a crowd, one solve in this many renews the late reverb. Chosen by hand: fewer follow a room sooner, and lengthen
 * the tick.
 */
const SOLVES_PER_REVERB = 5;
/** A tick follows one tail for this many sources that it may solve. Chosen by hand: more leaves tails staler. */
const SOURCES_PER_TAIL = 8;
/**
 * What these cost, in solves that keep their late reverb, as timed in the benchmark's hall: a renewal of late reverb, the
 * ways round a blocked line, a search for diffraction paths, and a batch of rays at the `high` tier.
 */
const SOLVES_PER = { renewal: 2, hidden: 0.5, search: 3, batch: 48 };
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

/** How often it should be solved, against a loud and steady one. */
function weightOf({ source: { last, early }, mayHaveChanged }: WaitingSource, loudest: number): number {
  if (!last || mayHaveChanged) return UNKNOWN_CHANGE_WEIGHT;
  // It may be about to be loud.
  if (early.slew.heldSteps > 0) return CHANGING.most;
  const change = Math.min(Math.max(early.slew.dbPerSecond / CHANGING.dbPerSecond, 1), CHANGING.most);
  return change * urgencyOf(last.energy, loudest);
}

export function scheduleSources<Entry extends WaitingSource>(
  waiting: Entry[],
  { most, lastSolves, tickSeconds }: Capacity,
): ScheduledSource<Entry>[] {
  if (waiting.length <= most / 2) return waiting.map((entry) => ({ entry, renewsReverb: true }));
  let [loudest, allWeights] = [0, 0];
  for (const { source } of waiting) loudest = Math.max(loudest, source.last?.energy ?? 0);
  const longestTicks = Math.ceil((LONGEST_WAIT_ROUNDS * waiting.length) / most);
  const ranked = waiting.map((entry) => {
    const { source, waitedTicks } = entry;
    const weight = weightOf(entry, loudest);
    allWeights += weight;
    // One that has no table yet is silent, so it comes first.
    const priority = source.last
      ? waitedTicks * Math.max(weight, waitedTicks < longestTicks ? 0 : CHANGING.most)
      : Number.MAX_VALUE;
    return { entry, weight, priority };
  });
  ranked.sort((a, b) => b.priority - a.priority);
  const solves = Math.max(lastSolves, most / 2);
  const scheduled = ranked.slice(0, most).map(({ entry, weight }): ScheduledSource<Entry> => {
    // Where nothing moves, only the late reverb is left to settle.
    const renewsReverb = !entry.source.reverb || entry.source.wasStill;
    if (waiting.length <= most) return { entry, renewsReverb };
    const ticks = Math.min(Math.ceil(allWeights / weight / solves), longestTicks);
    return {
      entry,
      renewsReverb,
      nextWaitSeconds: ticks * tickSeconds,
      longestWaitSeconds: longestTicks * tickSeconds,
    };
  });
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
  /** The solves of sources that are out of sight. */
  hidden: number;
  searches: number;
  /** Beyond what it would have traced in steady motion. */
  extraBatches: number;
}

/**
 * In a crowd, unusual work takes the place of up to half of the solves, so that a door or a corner makes no long tick.
 * The sources that it leaves out come first in the next. Slower ticks have the time, and their sources wait long enough.
 */
export function isTickFull(
  { solves, renewals, hidden, searches, extraBatches }: TickWork,
  { sourcesPerTick: most, tickHz }: Quality,
): boolean {
  const extraRenewals = Math.max(renewals - Math.ceil(most / SOLVES_PER_REVERB), 0);
  const extraSolves =
    SOLVES_PER.renewal * extraRenewals +
    SOLVES_PER.hidden * hidden +
    SOLVES_PER.search * Math.max(searches - 1, 0) +
    SOLVES_PER.batch * extraBatches;
  return solves >= (most / 2) * Math.max(USUAL_TICK_HZ / tickHz, 1) && solves + extraSolves >= most;
}
