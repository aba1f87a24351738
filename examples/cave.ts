// Earshot's core with no Godot and no audio device: it digs a small cave, and prints what is heard in it.
// Run it with `npm run example`.
import { loadNodeModule } from "../support/build/cmake.ts";
import { SimulationFrontEnd } from "../ts/acoustics/front-end.ts";
import { VoxelGrid } from "../ts/acoustics/geometry/voxel-grid.ts";
import { WorldBuilder } from "../ts/acoustics/geometry/world-builder.ts";
import type { Kernels } from "../ts/acoustics/kernels.ts";
import { scaling, type Vector, vector } from "../ts/acoustics/math/vector.ts";
import { hear } from "../ts/acoustics/queries/queries.ts";
import { type BandValues, PRESETS } from "../ts/shared/materials.ts";

const [AIR, ROCK, GLASS] = [0, 1, 2];
const HALF_METRE_CELLS = scaling(vector(0.5, 0.5, 0.5));

const kernels = await loadNodeModule<Kernels>("rays");
const geometry = new WorldBuilder(kernels);
const frontEnd = new SimulationFrontEnd(kernels);
const cave = new VoxelGrid(kernels, [
  { values: [ROCK], material: PRESETS.rock },
  { values: [GLASS], material: PRESETS.glass },
]);

// Boxes are in cells, and balls in metres.
cave.upload(vector(56, 24, 40), ROCK);
cave.fillBall(HALF_METRE_CELLS, vector(7, 6, 10), 5, AIR);
cave.write(vector(26, 8, 16), vector(8, 6, 8), AIR);
cave.write(vector(41, 7, 15), vector(10, 8, 10), GLASS);
cave.write(vector(42, 8, 16), vector(8, 6, 8), AIR);

function listen(source: Vector, listener: Vector) {
  geometry.voxelPieces.place(cave, HALF_METRE_CELLS);
  frontEnd.cutListener();
  const scene = frontEnd.sceneAtListener({
    clock: { seconds: 0, sincePhysicsSeconds: 0 },
    geometry: geometry.snapshot(),
    listener,
  });
  const { directEnergy, reverberantEnergy, decaySeconds } = hear(scene, source);
  const decibels = (energies: BandValues) => energies.map((energy) => (10 * Math.log10(energy)).toFixed(0)).join(" ");
  return {
    "direct, dB": decibels(directEnergy),
    "reverberant, dB": decibels(reverberantEnergy),
    "decay, s": decaySeconds.map((seconds) => seconds.toFixed(1)).join(" "),
  };
}

const [cavern, chamber] = [vector(6, 5, 10), vector(15, 5.5, 10)];
const heard: Record<string, object> = {
  "in the cavern": listen(vector(9, 6, 8), cavern),
  "in the stone chamber": listen(vector(14, 5, 9), chamber),
  "in the glass chamber": listen(vector(22, 5, 9), vector(23, 5.5, 10)),
  "from the stone chamber, in the cavern": listen(chamber, cavern),
};
cave.write(vector(22, 8, 16), vector(4, 4, 2), AIR);
heard["the same, with a doorway off the line"] = listen(chamber, cavern);
cave.fillBall(HALF_METRE_CELLS, vector(12.5, 5.4, 10), 1, AIR);
heard["the same, with the wall dug through"] = listen(chamber, cavern);

console.log("Low, mid and high. Levels are against the source at 1 m in the open.");
console.table(heard);
