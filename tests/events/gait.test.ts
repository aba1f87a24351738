import { expect, test } from "vitest";
import { vector } from "../../ts/acoustics/math/vector.ts";
import { Foot, Stride } from "../../ts/events/gait.ts";
import { seededRandom } from "../../ts/events/random.ts";

const TICK_SECONDS = 0.05;

/** The seconds between steps. */
function walk(metresPerSecond: number, heightMetres = 1.8, isGrounded = true): number[] {
  const stride = new Stride(seededRandom(1));
  const times = Array.from({ length: 4000 }, (_, tick) => tick * TICK_SECONDS).filter((seconds) =>
    stride.advance(vector(metresPerSecond * seconds, 0, 0), isGrounded, TICK_SECONDS, heightMetres),
  );
  return times.slice(1).map((seconds, index) => seconds - times[index]);
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

test("a step is 0.42 of the body's height, and is jittered", () => {
  expect(1.4 * mean(walk(1.4))).toBeCloseTo(0.42 * 1.8, 1);
  expect(1 * mean(walk(1, 1))).toBeCloseTo(0.42, 1);
  expect(new Set(walk(1.4).map((seconds) => seconds.toFixed(2))).size).toBeGreaterThan(2);
});

test("the cadence stays plausible, from a creep to a sprint", () => {
  expect(Math.min(...walk(12))).toBeGreaterThan(0.22);
  expect(Math.max(...walk(12))).toBeLessThan(0.35);
  expect(Math.max(...walk(0.2))).toBeLessThan(1.4);
});

test("standing, flying and teleporting make no steps", () => {
  expect([walk(0), walk(0.01), walk(2, 1.8, false), walk(500)]).toEqual([[], [], [], []]);
});

test.for([0, 0.3, 0.5, 1])("a foot lands once a cycle, as it comes down, with two gaits blended by %f", (blend) => {
  const foot = new Foot();
  const lift = (phase: number, metres: number) => 0.08 + metres * Math.max(Math.sin(2 * Math.PI * phase), 0);
  const heightAt = (phase: number) => (1 - blend) * lift(phase, 0.12) + blend * lift(phase - 0.08, 0.35);
  const landings = Array.from({ length: 600 }, (_, frame) => frame / 60).filter((phase) =>
    foot.advance(heightAt(phase), 0.12, 1.8),
  );
  expect(landings).toHaveLength(10);
  for (const phase of landings)
    expect([heightAt(phase - 1 / 60) > 0.12, heightAt(phase) <= 0.12]).toEqual([true, true]);
});

test("a foot that trembles at the ground makes no steps", () => {
  const foot = new Foot();
  expect([0.11, 0.13, 0.11, 0.13, 0.11].filter((metres) => foot.advance(metres, 0.12, 1.8))).toEqual([]);
});
