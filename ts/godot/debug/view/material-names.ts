// Names the materials that the simulation knows only by their figures.
import type { CrossedWall } from "../../../acoustics/debug/source-report.ts";
import { type Material, PRESET_NAMES } from "../../../shared/materials.ts";
import type { MaterialChoice, MaterialReader } from "../../scene/materials/material-reader.ts";

/** The kernels keep floats. */
const ROUNDING = 1e-5;

export function nameOfMaterial(material: Material): string {
  const mid = Math.round(100 * material.absorption[1]);
  return PRESET_NAMES.get(material) ?? ((material as MaterialChoice)?.name || `unnamed (absorbs ${mid}%)`);
}

export function nameOfWall({ absorption, sheetMetres }: CrossedWall, reader: MaterialReader): string {
  const found = [...reader.resources, ...PRESET_NAMES.keys()].find(
    (material) =>
      material &&
      Math.abs(material.thicknessMetres / sheetMetres - 1) < ROUNDING &&
      material.absorption.every((value, band) => Math.abs(value - absorption[band]) < ROUNDING),
  );
  return found ? nameOfMaterial(found) : "wall";
}
