// What a large level costs a game: real Godot, without a window, in real time.

import { buildAddon } from "../../support/build/cmake.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import type { Figure } from "./figure.ts";

export async function timeLevels(): Promise<Figure[]> {
  await buildAddon();
  const figures: Figure[] = [];
  for (const [players, across] of [
    ["earshot", 1],
    ["earshot", 10],
    ["adopted", 10],
  ] as const) {
    const name = `800,000 triangles in ${across > 1 ? `${across ** 2} meshes` : "one mesh"}, 45 ${players} players`;
    progress(`Timing ${name}`);
    const { readySeconds, statistics } = (await runScript("benchmarks/big_level", { userArgs: [players, `${across}`] }))
      .reports.level;
    figures.push(
      { name: `${name}: ready`, unit: "s", value: readySeconds, atMost: 3 },
      { name: "Its longest frame", unit: "ms", value: statistics.longest_frame_ms, atMost: 8 },
    );
  }
  for (const physics of ["Jolt Physics", "GodotPhysics3D"]) {
    progress(`Timing edits among 5,000 bodies, with ${physics}`);
    const { reports } = await runScript("scene/edits", { settings: { "physics/3d/physics_engine": `"${physics}"` } });
    const seconds = Object.keys(reports).flatMap((name) => (name.endsWith("/seconds") ? [reports[name]] : []));
    figures.push(
      {
        name: `The slowest of five edits among 5,000 bodies, ${physics}`,
        unit: "s",
        value: Math.max(...seconds),
        atMost: 0.5,
      },
      { name: "The longest frame as they are read", unit: "ms", value: reports["longest-frame-ms"] },
    );
  }
  return figures;
}
