// Turns the drawn paths into the dictionaries that `get_paths` returns.

import { MID } from "../../../acoustics/math/bands.ts";
import { writeVector } from "../../../acoustics/math/vector.ts";
import { native } from "../../../bindings/native.ts";
import { levelSpace } from "../../common/level-space.ts";
import { decibels, float } from "../../common/rounding.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { TrackedSound } from "../debug-data.ts";
import { gainDbOf } from "../levels.ts";
import type { Switches } from "./layers.ts";
import { nameOfWall } from "./material-names.ts";
import { isShown, pointsOf } from "./path-view.ts";

export function describePaths(
  { name, report, volumeDb }: TrackedSound,
  switches: Switches,
  { settings, level }: Runtime,
) {
  if (!report) return [];
  const units = settings.units_per_metre;
  const walls = report.walls.toReversed().map((wall) => ({
    position: levelSpace.pointInGame(wall.entry, units),
    material: nameOfWall(wall, level.materials),
    loss_db: float(-decibels(wall.transmittedEnergy[MID])),
  }));
  return report.paths
    .filter(({ kind }) => isShown(kind, switches))
    .map((path) => {
      const points = pointsOf(report, path).reverse();
      const floats = new Float32Array(3 * points.length);
      for (const [index, point] of points.entries())
        writeVector(floats, 3 * index, levelSpace.pointInGame(point, units));
      return {
        name,
        kind: path.kind,
        points: native.packFloats(floats, "to_vector3_array"),
        delay: float(path.delaySeconds),
        level_db: float(decibels(path.energy[MID]) + gainDbOf(report, volumeDb)),
        walls: path.kind === "through" ? walls : [],
      };
    });
}
