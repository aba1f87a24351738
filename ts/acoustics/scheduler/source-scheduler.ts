// Which sources a tick solves, where there are more than it has time for. The renderer glides on between their tables.
import type { Source } from "../source.ts";

export interface Waiting {
  source: Source;
  /** Ticks since it was last solved, and since its tail was. */
  waited: number;
  tailWaited: number;
}

export interface Turn<Entry> {
  entry: Entry;
  /** Else it keeps its tail, which changes slowly and costs most. */
  renewsTail: boolean;
}

/** A source 20 dB louder than another is solved this many times as often, and no more however loud. */
const MOST_FAVOUR = 3;
const FAVOURED_RANGE = 100;
/** In a crowd, one solve in this many renews its tail. */
const SOLVES_PER_TAIL = 5;

export function chooseTurns<Entry extends Waiting>(waiting: Entry[], most: number): Turn<Entry>[] {
  if (waiting.length <= most / 2) return waiting.map((entry) => ({ entry, renewsTail: true }));
  let loudest = 0;
  for (const { source } of waiting) loudest = Math.max(loudest, source.last?.energy ?? 0);
  const exponent = Math.log(MOST_FAVOUR) / Math.log(FAVOURED_RANGE);
  // One that has no table yet is silent.
  const claimOf = ({ source: { last }, waited }: Entry) =>
    last ? waited * Math.max(last.energy / loudest || 0, 1 / FAVOURED_RANGE) ** exponent : Number.MAX_VALUE;
  // Where nothing moves, only the tail is left to settle.
  const needsTail = ({ source }: Entry) => !source.tail || source.wasStill;
  const ranked = waiting.map((entry) => ({ entry, claim: claimOf(entry), renewsTail: needsTail(entry) }));
  const turns = ranked.sort((a, b) => b.claim - a.claim).slice(0, most);
  // Places that no source takes are spent on tails.
  const tails = Math.ceil(most / SOLVES_PER_TAIL + (most - turns.length) / 2);
  for (const turn of turns.toSorted((a, b) => b.entry.tailWaited - a.entry.tailWaited).slice(0, tails))
    turn.renewsTail = true;
  return turns;
}
