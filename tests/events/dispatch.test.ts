import { expect, test } from "vitest";
import { vector } from "../../ts/acoustics/math/vector.ts";
import { dispatch, type EventReport, type EventSink, withoutRepeats } from "../../ts/events/dispatch.ts";
import { poolOf, rowsOf } from "./fixture.ts";

const [anyHit, bodyHit, cry, hum] = rowsOf(
  { event: "hit", kind: "hit" },
  { event: "hit", kind: "hit", when: { body: "man" } },
  { event: "damage", kind: "voice" },
  { event: "hum", kind: "loop", loop: true },
).rows;
const reportOf = (row: typeof cry, x: number, cause?: string): EventReport<string> => ({
  id: x,
  row,
  position: vector(x, 0, 0),
  circumstances: {},
  cause,
});

test("one hit makes one sound, the most specific, however often it is reported", () => {
  const reports = [reportOf(anyHit, 1), reportOf(bodyHit, 1), reportOf(cry, 1), reportOf(anyHit, 2)];
  reports.push(reportOf(bodyHit, 3, "shot"), reportOf(anyHit, 4, "shot"));
  expect(withoutRepeats(reports)).toEqual([reports[1], reports[2], reports[3], reports[4]]);
});

function hear(reports: EventReport<string>[], isHidden: (x: number) => boolean) {
  const { allocator, play } = poolOf();
  const estimate = ({ position }: EventReport<string>) => 1 / position.x ** 2;
  const traced = new Set<number>();
  const audibilityOf = (report: EventReport<string>) => {
    traced.add(report.id);
    return estimate(report) * (isHidden(report.id) ? 1e-9 : 1);
  };
  const played: number[] = [];
  dispatch(reports, {
    limits: allocator.limits,
    estimate: (all) => Float64Array.from(all, estimate),
    audibilityOf,
    wouldAdmit: (kind, audibility) => allocator.wouldAdmit(kind, audibility),
    play(report) {
      played.push(report.id);
      play(report.row.kind, estimate(report), report.row.loop);
    },
  });
  return { played, traced };
}

test("of 500 events the most audible play, the highest rank first, and few are traced", () => {
  const reports = Array.from({ length: 500 }, (_, index) => reportOf(anyHit, 500 - index));
  const { played, traced } = hear([...reports, reportOf(cry, 900)], (x) => x <= 3);
  expect(played).toEqual([900, ...Array.from({ length: 12 }, (_, index) => 4 + index)]);
  expect(traced.size).toBe(15);
});

test("one cause makes one sound even where its rows are of different kinds", () => {
  const [plain, gory] = rowsOf(
    { event: "hit", kind: "hit" },
    { event: "hit", kind: "gore", when: { body: "man" } },
  ).rows;
  const reports = [reportOf(plain, 1, "shot"), reportOf(gory, 2, "shot"), reportOf(plain, 3), reportOf(plain, 3)];
  expect(hear(reports, () => false).played.sort()).toEqual([2, 3]);
});

test("a loop that wins no voice still begins", () => {
  const reports = Array.from({ length: 40 }, (_, index) => reportOf(hum, index + 1));
  expect(hear(reports, () => false).played).toHaveLength(40);
});

test("with no time left, the highest kind is dispatched and the others are handed back", () => {
  const reports = [reportOf(anyHit, 1), reportOf(cry, 2), reportOf(anyHit, 3)];
  const played: number[] = [];
  const sink: EventSink<string> = {
    limits: poolOf().allocator.limits,
    estimate: (all) => Float64Array.from(all, () => 1),
    audibilityOf: () => 1,
    wouldAdmit: () => true,
    play: ({ id }) => played.push(id),
  };
  const left = dispatch(reports, sink, () => false);
  expect([played, left]).toEqual([[2], [reports[0], reports[2]]]);
  expect(dispatch(left, sink)).toEqual([]);
  expect(played.toSorted()).toEqual([1, 2, 3]);
});
