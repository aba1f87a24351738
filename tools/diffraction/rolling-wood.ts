// Rolling ground among trunks and rocks.
import { seededRandom } from "../../analysis/signal/random.ts";
import type { Point2, Point3 } from "../../analysis/wave/points.ts";
import { kernels, material, primitives, SimulationFixture } from "../../tests/acoustics/fixture.ts";
import { compose, IDENTITY, vector } from "../../ts/acoustics/math/vector.ts";
import type { Material } from "../../ts/shared/materials.ts";

const CELLS = 128;
const PROPS = 500;
const WOOD_METRES = 100;
/** No prop comes nearer than this to a place that must stay in the air. */
const CLEAR_METRES = 0.3;

function heightAt(x: number, z: number): number {
  return (
    2.5 * Math.sin(x / 9 + 1) * Math.cos(z / 11) +
    0.8 * Math.sin(x / 3.7 + z / 4.3) +
    0.12 * Math.sin(1.1 * x) * Math.sin(0.9 * z)
  );
}

export const overGround = ([x, z]: Point2, metres: number): Point3 => [x, heightAt(x, z) + metres, z];

export function rollingWood(seed: number, keptClear: Point3[], madeOf: Material = material(0)): SimulationFixture {
  const fixture = new SimulationFixture();
  const side = CELLS + 1;
  const heights = Float32Array.from({ length: side * side }, (_, index) =>
    heightAt((index % side) - CELLS / 2, Math.floor(index / side) - CELLS / 2),
  );
  fixture.add({ solids: [{ shape: kernels.makeHeightShape(heights, side), transform: IDENTITY, material: madeOf }] });
  const random = seededRandom(seed);
  for (let count = 0; count < PROPS; ) {
    const [x, z] = [(random() - 0.5) * WOOD_METRES, (random() - 0.5) * WOOD_METRES];
    const isTrunk = count % 3 > 0;
    const radius = isTrunk ? 0.12 + 0.28 * random() : 0.4 + 0.9 * random();
    if (keptClear.some((point) => Math.hypot(point[0] - x, point[2] - z) < radius + CLEAR_METRES)) continue;
    const { shape, fit } = isTrunk ? primitives.cylinder(radius, 9) : primitives.sphere(radius);
    const origin = vector(...overGround([x, z], isTrunk ? 4 : 0.2));
    fixture.add({ solids: [{ shape, transform: compose({ ...IDENTITY, origin }, fit), material: madeOf }] });
    count++;
  }
  return fixture;
}
