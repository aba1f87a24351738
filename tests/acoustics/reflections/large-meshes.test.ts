// A mesh keeps only its largest surfaces whole, and works out the rest from their triangles.
import { expect, test } from "vitest";
import { material, SimulationFixture, type Triple } from "../fixture.ts";

const CORNERS: Triple[] = [
  [-2, -2, -3],
  [3, -2, -3.2],
  [3, 4, -3.2],
  [-2, 4, -3],
];
/** Larger than the mirror, each in a plane of its own, and out of earshot. */
const OTHERS = Array.from({ length: 17_000 }, (_, index): Triple[] => [
  [900, 0, index / 100],
  [920, 0, index / 100],
  [900, 20, index / 100],
]);

test.for([3, 4])("a mirror of %i corners reflects the same among 17,000 larger surfaces", (corners) => {
  const [alone, among] = [[], OTHERS].map((others) => {
    const fixture = new SimulationFixture({ diffraction: false });
    fixture.sheets([CORNERS.slice(0, corners), ...others], material(0.1, 0));
    fixture.listener = [1, 0, 0];
    return fixture.settled([2, 0, 0]).reflections.filter(({ delay }) => delay < 0.1);
  });
  expect(alone).toHaveLength(1);
  expect(among).toHaveLength(1);
  expect(among[0].delay).toBeCloseTo(alone[0].delay, 6);
  for (const band of [0, 1, 2]) expect(among[0].gain[band] / alone[0].gain[band]).toBeCloseTo(1, 2);
});
