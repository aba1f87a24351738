// Decides which of a frame's events are heard. Only those near to winning a voice cost any rays.
import type { Vector } from "../acoustics/vector.ts";
import type { Row } from "./bank.ts";
import { KINDS, type Kind, type Limits } from "./kinds.ts";
import { type Circumstances, isMoreSpecific } from "./rows.ts";

export interface Report<Stream> {
  id: number;
  position: Vector;
  circumstances: Circumstances;
  row: Row<Stream>;
}

export interface Hall<Stream> {
  limits: Limits;
  /** From what is known already. Where nothing is, it errs on the loud side. */
  guess(report: Report<Stream>): number;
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

/** One happening makes one sound: of the reports of an event with one cause, or at one point, the most specific stays. */
export function withoutRepeats<Stream>(reports: Report<Stream>[]): Report<Stream>[] {
  const kept: Report<Stream>[] = [];
  const seen = new Map<string, Map<unknown, number>>();
  for (const report of reports) {
    const { row, position, circumstances } = report;
    const ofEvent = seen.get(row.event) ?? new Map<unknown, number>();
    if (ofEvent.size === 0) seen.set(row.event, ofEvent);
    const { cause } = circumstances;
    const key = cause === undefined ? position.x + Math.PI * position.y + Math.E * 1e3 * position.z : `${cause}`;
    const index = row.loop ? undefined : ofEvent.get(key);
    if (index === undefined) ofEvent.set(key, kept.push(report) - 1);
    else if (isMoreSpecific(row, kept[index].row)) kept[index] = report;
  }
  return kept;
}

function contest<Stream>(reports: Report<Stream>[], kind: Kind, hall: Hall<Stream>): void {
  // The loudest is last.
  const queue: Entrant<Stream>[] = reports.map((report) => ({
    report,
    audibility: hall.guess(report),
    isJudged: false,
  }));
  queue.sort((a, b) => a.audibility - b.audibility);
  for (let room = hall.limits.kinds[kind].ceiling; room > 0 && queue.length > 0; ) {
    const best = queue.pop() as Entrant<Stream>;
    if (!best.isJudged && queue.length >= room) {
      best.audibility = hall.audibilityOf(best.report);
      best.isJudged = true;
      queue.splice(queue.findLastIndex(({ audibility }) => audibility <= best.audibility) + 1, 0, best);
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

export function dispatch<Stream>(reports: Report<Stream>[], hall: Hall<Stream>): void {
  const byKind = new Map(KINDS.map((kind) => [kind, [] as Report<Stream>[]]));
  for (const report of withoutRepeats(reports)) if (report.row.sound) byKind.get(report.row.kind)?.push(report);
  const { kinds } = hall.limits;
  for (const [kind, entrants] of [...byKind].sort(([a], [b]) => kinds[b].rank - kinds[a].rank))
    if (entrants.length > 0) contest(entrants, kind, hall);
}
