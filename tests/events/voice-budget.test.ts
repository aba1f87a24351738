import { expect, test, vi } from "vitest";
import { vector, ZERO } from "../../ts/acoustics/math/vector.ts";
import { dispatch, type EventReport, type EventSink, withoutRepeats } from "../../ts/events/dispatch.ts";
import { seededRandom } from "../../ts/events/random.ts";
import { SpatialCache } from "../../ts/events/spatial-cache.ts";
import { VoiceAllocator } from "../../ts/events/voice-allocator.ts";
import { DEFAULT_KINDS, DEFAULT_LIMITS, KINDS, type Kind, WORLD_KINDS } from "../../ts/shared/sound-kinds.ts";
import { rowsOf } from "./fixture.ts";

function poolOf(pool = DEFAULT_LIMITS.pool) {
  type Claim = { kind: Kind; resumes: boolean; audibility: number };
  const heard = new Set<Claim>();
  const allocator = new VoiceAllocator<Claim>(
    { ...DEFAULT_LIMITS, pool },
    {
      audibilityOf: (claim) => claim.audibility,
      silence: (claim) => heard.delete(claim),
      revive: (claim) => heard.add(claim),
    },
  );
  const play = (kind: Kind, audibility: number, resumes = false) => {
    const claim = { kind, resumes, audibility };
    if (allocator.admit(claim)) heard.add(claim);
    return claim;
  };
  const levels = (kind: Kind) =>
    [...heard].flatMap((claim) => (claim.kind === kind ? [claim.audibility] : [])).sort((a, b) => a - b);
  return { allocator, heard, play, levels };
}

test("there are nine kinds in five ranks, and their ceilings add up to more than the pool", () => {
  const ranks = [5, 4, 3, 2, 1].map((rank) => WORLD_KINDS.filter((kind) => DEFAULT_KINDS[kind].rank === rank));
  expect(ranks).toEqual([
    ["voice"],
    ["explosion"],
    ["gunshot", "machine"],
    ["hit", "loop", "other"],
    ["footstep", "gore"],
  ]);
  expect(WORLD_KINDS.reduce((sum, kind) => sum + DEFAULT_KINDS[kind].ceiling, 0)).toBeGreaterThan(DEFAULT_LIMITS.pool);
});

test("at its ceiling, the least audible of a kind loses, be that the newcomer", () => {
  const { play, levels } = poolOf();
  for (const audibility of [5, 9, 1, 7, 3, 8, 2, 6, 4]) play("gore", audibility);
  expect(levels("gore")).toEqual([4, 5, 6, 7, 8, 9]);
});

test("in a full pool a faint cry takes a loud step's voice, and no step takes it back", () => {
  const { play, levels } = poolOf(3);
  play("footstep", 100);
  play("footstep", 200);
  play("hit", 1);
  play("voice", 0.001);
  expect(levels("footstep")).toEqual([200]);
  play("explosion", 0.001);
  play("footstep", 1e6);
  play("other", 2);
  expect(KINDS.flatMap(levels)).toEqual([0.001, 0.001, 2]);
});

test("menu sounds have a pool of their own", () => {
  const { play, levels } = poolOf(1);
  play("voice", 1);
  for (const audibility of [1, 2, 3, 4, 5]) play("menu", audibility);
  expect([levels("voice"), levels("menu")]).toEqual([[1], [2, 3, 4, 5]]);
});

test("of many loops the most audible sound, with hysteresis, and the others come back", () => {
  const { allocator, heard, play } = poolOf();
  const loops = Array.from({ length: 40 }, (_, index) => play("loop", 3 ** index, true));
  expect([...heard]).toEqual(loops.slice(32));
  loops[0].audibility = 1.5 * loops[32].audibility;
  allocator.review();
  expect(heard.has(loops[0])).toBe(false);
  loops[0].audibility *= 1.5;
  allocator.review();
  expect([heard.has(loops[0]), heard.has(loops[32])]).toEqual([true, false]);
  allocator.release(loops[39]);
  allocator.review();
  expect([heard.has(loops[32]), allocator.restingCount]).toEqual([true, 31]);
});

test.for([1, 2, 3])("no ceiling is ever passed, even as limits are retuned (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];
  const { allocator, heard, play } = poolOf(20);
  for (let turn = 0; turn < 3000; turn++) {
    play(pick(KINDS), random(), random() < 0.1);
    const ending = random() < 0.3 && pick([...heard]);
    if (ending && heard.delete(ending)) allocator.release(ending);
    if (turn % 100 === 0) {
      const kinds = { ...allocator.limits.kinds, [pick(KINDS)]: { ceiling: pick([0, 2, 9]), rank: pick([1, 3, 5]) } };
      allocator.limits = { pool: pick([5, 20, 40]), kinds };
      allocator.review();
    }
    const countOf = (kind: Kind) => [...heard].filter((claim) => claim.kind === kind).length;
    expect(KINDS.filter((kind) => countOf(kind) > allocator.limits.kinds[kind].ceiling)).toEqual([]);
    expect(heard.size - countOf("menu")).toBeLessThanOrEqual(allocator.limits.pool);
  }
});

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

test("a spatial cache remembers a place until time has passed or the listener has moved, and keeps it when it cannot measure", () => {
  const measure = vi.fn((): number | undefined => 0.5);
  const cache = new SpatialCache(measure);
  expect(cache.lastKnownAt(ZERO)).toBeUndefined();
  expect([cache.at(vector(0.2, 0, 0)), cache.at(vector(0.3, 0, 0)), cache.lastKnownAt(ZERO)]).toEqual([0.5, 0.5, 0.5]);
  expect(measure).toHaveBeenCalledTimes(1);
  cache.at(vector(0.7, 0, 0));
  expect(measure).toHaveBeenCalledTimes(2);
  cache.advance(0, vector(2, 0, 0));
  measure.mockReturnValue(0.25);
  expect(cache.at(ZERO)).toBe(0.25);
  cache.advance(1, vector(2, 0, 0));
  measure.mockReturnValue(undefined);
  expect(cache.at(ZERO)).toBe(0.25);
  expect(measure).toHaveBeenCalledTimes(4);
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
