// Decides which of a frame's events are heard. Only those near to winning a voice cost any rays.
import { distance, type Vector } from "../acoustics/math/vector.ts";
import { KINDS, type Kind, type Limits } from "../shared/sound-kinds.ts";
import type { Row } from "./bank.ts";
import { type Circumstances, isMoreSpecific } from "./rows.ts";

export interface Report<Stream> {
  id: number;
  position: Vector;
  circumstances: Circumstances;
  row: Row<Stream>;
  /** Names the happening. Without it, its point does. */
  cause?: string;
}

export interface Hall<Stream> {
  limits: Limits;
  /** From what is known already. Where nothing is, it errs on the loud side. */
  guess(reports: Report<Stream>[]): Float64Array;
  /** Through the acoustics. */
  audibilityOf(report: Report<Stream>): number;
  wouldAdmit(kind: Kind, audibilityOf: () => number): boolean;
  /** A loop goes on in silence where it wins no voice. */
  play(report: Report<Stream>): void;
}

interface Entrant<Stream> {
  report: Report<Stream>;
  audibility: number;
  isJudged: boolean;
}

/** Those that prove hidden are known to be so the next time, and make way for others. */
const ENTRANTS_A_VOICE = 3;

/** One happening makes one sound: of the reports of an event with one cause, or at one point, the most specific stays. */
export function withoutRepeats<Stream>(reports: Report<Stream>[]): Report<Stream>[] {
  const kept: Report<Stream>[] = [];
  const seen: Record<string, Map<unknown, number> | undefined> = Object.create(null);
  // Plain loops here and below, since a frame may bring hundreds.
  for (let at = 0, count = reports.length; at < count; at++) {
    const report = reports[at];
    const { row, position } = report;
    let ofEvent = seen[row.event];
    if (!ofEvent) {
      ofEvent = new Map();
      seen[row.event] = ofEvent;
    }
    const { cause } = report;
    const key = cause === undefined ? (7919 * position.x + 104729 * position.y + 1299709 * position.z) | 0 : cause;
    const index = row.loop ? undefined : ofEvent.get(key);
    const isRepeat = index !== undefined && (cause !== undefined || distance(position, kept[index].position) === 0);
    if (!isRepeat) ofEvent.set(key, kept.push(report) - 1);
    else if (isMoreSpecific(row, kept[index].row)) kept[index] = report;
  }
  return kept;
}

/** The likeliest, the loudest last, and every loop. */
function shortlist<Stream>(reports: Report<Stream>[], count: number, hall: Hall<Stream>): Entrant<Stream>[] {
  const guesses = hall.guess(reports);
  const least = guesses.toSorted()[reports.length - count] ?? 0;
  const entrants: Entrant<Stream>[] = [];
  for (let at = 0; at < reports.length; at++)
    if (guesses[at] >= least || reports[at].row.loop)
      entrants.push({ report: reports[at], audibility: guesses[at], isJudged: false });
  return entrants.sort((a, b) => a.audibility - b.audibility);
}

function contest<Stream>(reports: Report<Stream>[], kind: Kind, hall: Hall<Stream>): void {
  const queue = shortlist(reports, ENTRANTS_A_VOICE * hall.limits.kinds[kind].ceiling, hall);
  for (let room = hall.limits.kinds[kind].ceiling; room > 0 && queue.length > 0; ) {
    const best = queue.pop() as Entrant<Stream>;
    if (!best.isJudged && queue.length >= room) {
      best.audibility = hall.audibilityOf(best.report);
      best.isJudged = true;
      let place = queue.length;
      while (place > 0 && queue[place - 1].audibility > best.audibility) place--;
      queue.splice(place, 0, best);
    } else if (hall.wouldAdmit(kind, () => hall.audibilityOf(best.report))) {
      hall.play(best.report);
      room--;
    } else {
      if (best.report.row.loop) hall.play(best.report);
      // Those behind it can only be fainter, once it has been judged.
      if (best.isJudged) break;
    }
  }
  for (const { report } of queue) if (report.row.loop) hall.play(report);
}

/** `isMixed` where one event has rows of several kinds, so that a report may repeat one of another kind. */
function sortByKind<Stream>(reports: Report<Stream>[]): { byKind: Record<string, Report<Stream>[]>; isMixed: boolean } {
  const byKind = Object.fromEntries(KINDS.map((kind) => [kind, [] as Report<Stream>[]]));
  const kindOfEvent: Record<string, Kind | undefined> = Object.create(null);
  let isMixed = false;
  for (let at = 0, count = reports.length; at < count; at++) {
    const report = reports[at];
    const { event, kind } = report.row;
    byKind[kind].push(report);
    if (kindOfEvent[event] === kind) continue;
    isMixed ||= event in kindOfEvent;
    kindOfEvent[event] = kind;
  }
  return { byKind, isMixed };
}

/** Returns the reports of the lower kinds, for which there was no time. */
export function dispatch<Stream>(
  reports: Report<Stream>[],
  hall: Hall<Stream>,
  hasTime = () => true,
): Report<Stream>[] {
  const sorted = sortByKind(reports);
  const { byKind } = sorted.isMixed ? sortByKind(withoutRepeats(reports)) : sorted;
  const { kinds } = hall.limits;
  let left: Report<Stream>[] = [];
  let isFirst = true;
  for (const kind of KINDS.toSorted((a, b) => kinds[b].rank - kinds[a].rank)) {
    if (byKind[kind].length === 0) continue;
    if (isFirst || kind === "menu" || hasTime()) {
      const entrants = withoutRepeats(byKind[kind]).filter(({ row }) => row.sound);
      if (entrants.length > 0) contest(entrants, kind, hall);
      isFirst &&= entrants.length === 0;
    } else left = left.concat(byKind[kind]);
  }
  return left;
}
