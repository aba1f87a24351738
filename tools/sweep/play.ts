// Plays generated levels in real Godot, in real time, and collects what each sound and its stock twin gave.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder } from "../../support/folders.ts";
import { complaintsIn, prepareProject, runGodot } from "../../support/godot/run.ts";
import { root } from "../../support/paths.ts";
import { failureWith } from "../../support/process.ts";

export interface SweepPlan {
  seed: number;
  /** A level's number and the seed say all about it. */
  levels: number[];
  /** Per level. Each has six sounds. */
  rounds: number;
  walks: number;
  /** Properties of `Earshot` that are not to have their defaults. */
  settings?: Record<string, number | string>;
}

export interface SweepSound {
  level: number;
  label: string;
  kind: "shot" | "loop" | "walk";
  listener: number[];
  source: number[];
  /** The kind of collider that it is near, or nothing, and how far in front of that. Behind it is negative. */
  collider: string;
  heightMetres: number;
  properties: Record<string, number>;
  tier: string;
  /** The renderer was short of time. */
  isShedding: boolean;
  /** The energy in each 0.1 s. */
  adopted: number[];
  stock: number[];
}

const SOUND = /^SOUND (.*)$/gm;
const TIMEOUT_SECONDS_PER_ROUND = 60;

export function playSweep(plan: SweepPlan): Promise<SweepSound[]> {
  return inScratchFolder("sweep", async (project) => {
    cpSync(join(root, "tools/sweep/project"), project, { recursive: true });
    prepareProject(project);
    const { output, status } = await runGodot({
      project,
      args: ["--max-fps", "60", "--", JSON.stringify(plan)],
      window: false,
      timeoutSeconds: TIMEOUT_SECONDS_PER_ROUND * plan.levels.length * (plan.rounds + plan.walks),
    });
    if (status !== 0 || complaintsIn(output).length > 0)
      throw failureWith("Godot complained during the sweep", output.replace(SOUND, "").replace(/\n+/g, "\n"));
    return [...output.matchAll(SOUND)].map(([, json]) => JSON.parse(json));
  });
}
