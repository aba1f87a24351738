import { expect, test } from "vitest";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import { octavesOf, PRESETS, spreadOverOctaves } from "../../../ts/shared/materials.ts";

const closeTo = (values: readonly number[]) => values.map((value) => expect.closeTo(value, 6));

function octavesIn(entry: object, more: object = {}) {
  const { pieces } = defineScenario({
    geometry: [{ type: "box", min: [0, 0, 0], size: [1, 1, 1], material: "own" }],
    materials: { own: entry },
    sources: { a: [2, 1, 1] },
    receivers: { b: [3, 1, 1] },
    ...more,
  });
  const [piece] = pieces;
  if (piece.kind !== "box") throw new Error("expected a box");
  return octavesOf(piece.material);
}

test("three bands are joined by straight lines through 125, 800 and 5000 Hz, and stay level beyond", () => {
  const rising = (hz: number) => Math.log10(hz) / 4;
  expect(spreadOverOctaves([rising(125), rising(800), rising(5000)])).toEqual(
    closeTo([125, 250, 500, 1000, 2000, 4000, 5000].map(rising)),
  );
});

test("a scenario's octaves are kept, and its last stands for those above it", () => {
  const absorption = [0.1, 0.5, 0.2, 0.6, 0.3, 0.7];
  const octaves = octavesIn({ absorption, scattering: 0.4 }, { bands_hz: [125, 250, 500, 1000, 2000, 4000] });
  expect(octaves.absorption).toEqual(closeTo([...absorption, 0.7]));
  expect(octaves.scattering).toEqual(closeTo(Array(7).fill(0.4)));
});

test("a preset keeps its octaves until a scenario gives it another absorption", () => {
  expect(octavesIn({ preset: "carpet", scattering: 1 }).absorption).toEqual(PRESETS.carpet.absorptionOctaves);
  expect(octavesIn({ preset: "carpet", absorption: 0.3 }).absorption).toEqual(closeTo(Array(7).fill(0.3)));
});

const TABLED = Object.entries(PRESETS).filter(([, preset]) => preset.absorptionOctaves);

test.for(TABLED)("the octaves of %s agree with its three bands", ([, preset]) => {
  const octaves = octavesOf(preset).absorption;
  expect(octaves).toHaveLength(7);
  for (const [band, value] of [octaves[0], (octaves[2] + octaves[3]) / 2, octaves[5]].entries())
    expect(Math.abs(value - preset.absorption[band])).toBeLessThanOrEqual(0.05 + 1e-9);
});
