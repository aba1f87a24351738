// What the search for invisible walls costs a game: real Godot, without a window, in real time.

import { buildAddon } from "../../support/build/cmake.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import type { Figure } from "./figure.ts";

const MOVING_MESHES = 200;
/** The larger level is read in a few milliseconds of each frame, which takes minutes. */
const TIMEOUT_SECONDS = 900;

export async function timeInvisibleWalls(): Promise<Figure[]> {
  await buildAddon();
  const figures: Figure[] = [];
  for (const colliders of [5000, 50_000]) {
    for (const isOn of [true, false]) {
      const name = `${colliders} colliders, invisible walls ${isOn ? "left out" : "kept"}`;
      progress(`Timing ${name}`);
      const settings = {
        "earshot/geometry/skip_invisible_walls": isOn,
        "physics/jolt_physics_3d/limits/max_bodies": 2 * colliders,
      };
      const userArgs = [`${colliders}`, `${MOVING_MESHES}`];
      const { level } = (
        await runScript("benchmarks/dressed_level", { settings, userArgs, timeoutSeconds: TIMEOUT_SECONDS })
      ).reports;
      figures.push(
        { name: `${name}: ready`, unit: "s", value: level.readySeconds },
        { name: "  The longest frame until then, by the CPU clock", unit: "ms", value: level.longestMs },
        { name: "  A frame after that, mean", unit: "ms", value: level.laterMs },
        { name: "  Colliders left out", unit: "", value: colliders - level.bodies },
      );
    }
  }
  return figures;
}
