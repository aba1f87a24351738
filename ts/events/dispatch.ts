// Decides which of a frame's events are heard. Rays are cast only for those that are close to winning a voice.
import { distance, type Vector } from "../acoustics/math/vector.ts";
import { KINDS, type Kind, type Limits } from "../shared/sound-kinds.ts";
import type { Row } from "./bank.ts";
import { type Circumstances, isMoreSpecific } from "./rows.ts";

export interface EventReport<Stream> {
  id: number;
  position: Vector;
  circumstances: Circumstances;
  row: Row<Stream>;
  /** Identifies what happened, so that repeated reports of it make one sound. Without it, the position does. */
  cause?: string;
}

export interface EventSink<Stream> {
  limits: Limits;
  /** Estimates each audibility from cached values, with no rays. Where nothing is cached, it errs on the loud side. */
  estimate(reports: EventReport<Stream>[]): Float64Array;
  /** Energy at the listener, with occlusion. It may cast rays. */
  audibilityOf(report: EventReport<Stream>): number;
  wouldAdmit(kind: Kind, audibilityOf: () => number): boolean;
  /** A loop goes on in silence where it wins no voice. */
  play(report: EventReport<Stream>): void;
}

interface Candidate<Stream> {
  report: EventReport<Stream>;
  audibility: number;
  isTraced: boolean;
}

/**
 * Events that are considered for each voice of a kind. Chosen by hand: more cost rays, and with fewer, occluded events
 * crowd out audible ones until their occlusion is cached.
 */
const CANDIDATES_PER_VOICE = 3;

/** Of the reports of an event that have the same cause, or the same position, keeps only the most specific. */
export function withoutRepeats<Stream>(reports: EventReport<Stream>[]): EventReport<Stream>[] {
  const kept: EventReport<Stream>[] = [];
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

/** The `count` reports with the highest estimates, and every loop. The loudest is last. */
function shortlist<Stream>(
  reports: EventReport<Stream>[],
  count: number,
  sink: EventSink<Stream>,
): Candidate<Stream>[] {
  const estimates = sink.estimate(reports);
  const threshold = estimates.toSorted()[reports.length - count] ?? 0;
  const candidates: Candidate<Stream>[] = [];
  for (let at = 0; at < reports.length; at++)
    if (estimates[at] >= threshold || reports[at].row.loop)
      candidates.push({ report: reports[at], audibility: estimates[at], isTraced: false });
  return candidates.sort((a, b) => a.audibility - b.audibility);
}

function playMostAudible<Stream>(reports: EventReport<Stream>[], kind: Kind, sink: EventSink<Stream>): void {
  const queue = shortlist(reports, CANDIDATES_PER_VOICE * sink.limits.kinds[kind].ceiling, sink);
  for (let freeVoices = sink.limits.kinds[kind].ceiling; freeVoices > 0 && queue.length > 0; ) {
    const best = queue.pop() as Candidate<Stream>;
    if (!best.isTraced && queue.length >= freeVoices) {
      best.audibility = sink.audibilityOf(best.report);
      best.isTraced = true;
      let place = queue.length;
      while (place > 0 && queue[place - 1].audibility > best.audibility) place--;
      queue.splice(place, 0, best);
    } else if (sink.wouldAdmit(kind, () => sink.audibilityOf(best.report))) {
      sink.play(best.report);
      freeVoices--;
    } else {
      if (best.report.row.loop) sink.play(best.report);
      // Estimates err on the loud side, so once a traced candidate loses, those behind it would too.
      if (best.isTraced) break;
    }
  }
  for (const { report } of queue) if (report.row.loop) sink.play(report);
}

/** `isMixed` where one event has rows of several kinds, so that a report may repeat one of another kind. */
function sortByKind<Stream>(reports: EventReport<Stream>[]): {
  byKind: Record<string, EventReport<Stream>[]>;
  isMixed: boolean;
} {
  const byKind = Object.fromEntries(KINDS.map((kind) => [kind, [] as EventReport<Stream>[]]));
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
  reports: EventReport<Stream>[],
  sink: EventSink<Stream>,
  hasTime = () => true,
): EventReport<Stream>[] {
  const sorted = sortByKind(reports);
  const { byKind } = sorted.isMixed ? sortByKind(withoutRepeats(reports)) : sorted;
  const { kinds } = sink.limits;
  let left: EventReport<Stream>[] = [];
  let isFirst = true;
  for (const kind of KINDS.toSorted((a, b) => kinds[b].rank - kinds[a].rank)) {
    if (byKind[kind].length === 0) continue;
    if (isFirst || kind === "menu" || hasTime()) {
      const candidates = withoutRepeats(byKind[kind]).filter(({ row }) => row.sound);
      if (candidates.length > 0) playMostAudible(candidates, kind, sink);
      isFirst &&= candidates.length === 0;
    } else left = left.concat(byKind[kind]);
  }
  return left;
}
