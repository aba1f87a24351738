// How reading, resting and memory grow with a level: real Godot, without a window, in real time.

import { buildAddon } from "../../support/build/cmake.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import type { Figure } from "./figure.ts";

const LEVELS = [
  ["colliders", 1000],
  ["colliders", 10_000],
  ["colliders", 100_000],
  ["instances", 10_000],
  ["triangles", 1_000_000],
] as const;
/** 20,000 in 5 s. */
const SECONDS_EACH = 5 / 20_000;

export async function timeLargeWorlds(): Promise<Figure[]> {
  await buildAddon();
  const figures: Figure[] = [];
  for (const [kind, count] of LEVELS) {
    const name = `${count.toLocaleString("en")} ${kind}`;
    progress(`Timing ${name}`);
    const settings = { "physics/jolt_physics_3d/limits/max_bodies": 200_000 };
    const { reports } = await runScript("benchmarks/large_world", {
      settings,
      userArgs: [kind, `${count}`],
      timeoutSeconds: 400,
    });
    const { world } = reports;
    const isTerrain = kind === "triangles";
    figures.push(
      {
        name: `${name}: ready`,
        unit: "s",
        value: world.readySeconds,
        atMost: isTerrain ? undefined : count * SECONDS_EACH,
      },
      { name: "  The main thread's CPU time until then", unit: "s", value: world.readingSeconds },
      { name: "  Its longest frame, less Godot's mean", unit: "ms", value: world.longestMs - world.godotMs, atMost: 4 },
      { name: "  A frame at rest, less Godot's mean", unit: "ms", value: world.restMs - world.godotMs, atMost: 0.3 },
      { name: "  The same with the sound and no level", unit: "ms", value: world.emptyMs - world.godotMs },
      { name: "  Memory added", unit: "MB", value: world.addedMb, atMost: isTerrain ? 215 : undefined },
      { name: "  Memory kept once it has gone", unit: "MB", value: world.keptMb },
    );
  }
  return figures;
}
