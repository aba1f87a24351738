// What a large level costs a game: real Godot, without a window, in real time.
import { runScript } from "../../tests/godot/scripts.ts";
import { buildAddon } from "../build/addon.ts";
import { progress } from "../process.ts";
import { quantile } from "./quantile.ts";

export const LEVEL_BOUNDS = { readySeconds: 3, longestFrameMs: 8, editSeconds: 0.5 };

export interface LevelCost {
  players: "earshot" | "adopted";
  meshes: number;
  triangles: number;
  readySeconds: number;
  /** Of the main thread's time in Earshot. */
  longestFrameMs: number;
  medianFrameMs: number;
  medianTickMs: number;
}

export interface EditCost {
  physics: string;
  /** The slowest of five kinds of edit. */
  editSeconds: number;
  longestFrameMs: number;
}

export async function timeLevels(): Promise<LevelCost[]> {
  await buildAddon();
  const costs: LevelCost[] = [];
  for (const [players, across] of [
    ["earshot", 1],
    ["earshot", 10],
    ["adopted", 10],
  ] as const) {
    progress(`Timing 800,000 triangles in ${across ** 2} meshes, with ${players} players`);
    const { reports } = await runScript("big_level", { userArgs: [players, `${across}`] });
    const { readySeconds, framesMs, ticksMs, statistics } = reports.level;
    costs.push({
      players,
      meshes: across ** 2,
      triangles: statistics.triangles,
      readySeconds,
      longestFrameMs: statistics.longest_frame_ms,
      medianFrameMs: quantile(framesMs, 0.5),
      medianTickMs: quantile(ticksMs, 0.5),
    });
  }
  return costs;
}

export async function timeEdits(): Promise<EditCost[]> {
  await buildAddon();
  const costs: EditCost[] = [];
  for (const physics of ["Jolt Physics", "GodotPhysics3D"]) {
    progress(`Timing edits among 5,000 bodies, with ${physics}`);
    const { reports } = await runScript("edits", { settings: { "physics/3d/physics_engine": `"${physics}"` } });
    const seconds = Object.keys(reports).flatMap((name) => (name.endsWith("/seconds") ? [reports[name]] : []));
    costs.push({ physics, editSeconds: Math.max(...seconds), longestFrameMs: reports["longest-frame-ms"] });
  }
  return costs;
}
