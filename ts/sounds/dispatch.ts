// Decides which of a frame's events are heard. Only those near to winning a voice cost any rays.
import { distance, type Vector } from "../acoustics/vector.ts";
import type { Row } from "./bank.ts";
import { KINDS, type Kind, type Limits } from "./kinds.ts";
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
  const seen = new Map<string, Map<unknown, number>>();
  // Plain loops here and below, since a frame may bring hundreds.
  for (let at = 0; at < reports.length; at++) {
    const report = reports[at];
    const { row, position } = report;
    let ofEvent = seen.get(row.event);
    if (!ofEvent) {
      ofEvent = new Map();
      seen.set(row.event, ofEvent);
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

/** Returns the reports of the lower kinds, for which there was no time. */
export function dispatch<Stream>(
  reports: Report<Stream>[],
  hall: Hall<Stream>,
  hasTime = () => true,
): Report<Stream>[] {
  const byKind = new Map(KINDS.map((kind) => [kind, [] as Report<Stream>[]]));
  const distinct = withoutRepeats(reports);
  for (let at = 0; at < distinct.length; at++)
    if (distinct[at].row.sound) byKind.get(distinct[at].row.kind)?.push(distinct[at]);
  const { kinds } = hall.limits;
  const contests = [...byKind].filter(([, entrants]) => entrants.length > 0);
  let left: Report<Stream>[] = [];
  for (const [index, [kind, entrants]] of contests.sort(([a], [b]) => kinds[b].rank - kinds[a].rank).entries()) {
    if (index === 0 || kind === "menu" || hasTime()) contest(entrants, kind, hall);
    else left = left.concat(entrants);
  }
  return left;
}
