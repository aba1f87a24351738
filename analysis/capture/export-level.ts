// Reads a game's scene in Godot, and returns the geometry that Earshot hears as pieces for the reference.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runGodot } from "../../support/godot/run.ts";
import { failureWith } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { UserError } from "../../support/user-error.ts";
import type { Material } from "../../ts/shared/materials.ts";
import { LIMITS } from "../scenario/limits.ts";
import { rewound } from "../scenario/meshes/mesh-file.ts";
import type { Air, ExportedScene, MeshPiece, Point } from "../scenario/scenario.ts";
import { sum } from "../signal/series.ts";
import { RIG_IN_GAME, writePlan } from "./capture-project.ts";
import { scratchProject } from "./game-project.ts";
import { LEVEL_SECONDS } from "./plan.ts";

/** As project/capture/export.gd writes it. */
interface Export {
  error?: string;
  scene: string;
  unitsPerMetre: number;
  air: Air;
  places: Record<string, Point>;
  solids: { faces: string; fill: "sheet" | "closed" | "convex"; solid: number; material: Material }[];
}

/** Chosen by hand. More only delays the report of a hang, and less gives up on a large level. */
const TIMEOUT_SECONDS = 600;
/** Godot's default rate of physics steps. */
const FRAMES_PER_SECOND = 60;

/** Godot's faces are clockwise. */
function cornersOf(faces: string, unitsPerMetre: number): number[] {
  const floats = new Float32Array(new Uint8Array(Buffer.from(faces, "base64")).buffer);
  return rewound(floats).map((units) => units / unitsPerMetre);
}

async function runExport(project: string, request: object): Promise<Export> {
  const result = join(project, "earshot_export.json");
  rmSync(result, { force: true });
  writePlan(project, request);
  const args = ["--fixed-fps", `${FRAMES_PER_SECOND}`, `res://${RIG_IN_GAME}/export.tscn`];
  const { output } = await runGodot({ project, args, window: false, timeoutSeconds: TIMEOUT_SECONDS });
  if (!existsSync(result)) throw failureWith("Godot quit before the scene was read", output);
  for (const [warning] of output.matchAll(/^WARNING: Earshot.*/gm)) progress(warning);
  return JSON.parse(readFileSync(result, "utf8"));
}

export async function exportScene(folder: string, scene: string | undefined, nodes: string[]): Promise<ExportedScene> {
  const project = await scratchProject(folder);
  progress(`Reading ${scene ?? "the main scene"} in Godot`);
  const request = { scene: scene?.replaceAll("\\", "/") ?? "", nodes, seconds: LEVEL_SECONDS.playing };
  const { error, solids, unitsPerMetre, air, places, ...found } = await runExport(project, request);
  if (error) throw new UserError(error);
  const pieces = solids.map(({ faces, fill, solid, material }): MeshPiece => {
    const corners = cornersOf(faces, unitsPerMetre);
    return { kind: "mesh", corners, material, ...(fill !== "sheet" && { fill, solid }) };
  });
  const triangles = sum(pieces.map(({ corners }) => corners.length / 9));
  if (triangles === 0)
    throw new UserError(
      `Earshot hears nothing in ${found.scene}. Give it colliders, or set earshot/geometry/visual_meshes.`,
    );
  if (triangles > LIMITS.triangles)
    throw new UserError(`${found.scene} has ${triangles} triangles, and the reference takes ${LIMITS.triangles}.`);
  const inMetres = (point: Point) => point.map((units) => units / unitsPerMetre) as Point;
  return {
    level: { project, scene: found.scene, unitsPerMetre },
    pieces,
    air,
    places: new Map(Object.entries(places).map(([path, point]) => [path, inMetres(point)])),
  };
}
