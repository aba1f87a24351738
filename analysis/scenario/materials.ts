// Reads a scenario's materials, and averages their values into the engine's three bands and its octaves.
import { type BandValues, DEFAULT_PRESET, type Material, PRESETS } from "../../ts/shared/materials.ts";
import { suggestion } from "../../ts/shared/suggestion.ts";
import { type Band, ENGINE_BANDS, OCTAVE_BANDS } from "../metrics/bands.ts";
import type { JsonDocument } from "./document.ts";
import type { ScenarioMaterial } from "./scenario.ts";
import type { MaterialEntry, ScenarioFile } from "./schema.ts";

/** Each band takes the mean over its span, on a logarithmic scale, of the nearest given value. */
function meansOver(bands: readonly Band[], values: readonly number[], centresHz: readonly number[]): number[] {
  const edgeHz = (i: number) =>
    i === 0 ? 0 : i === centresHz.length ? Number.POSITIVE_INFINITY : Math.sqrt(centresHz[i - 1] * centresHz[i]);
  return bands.map(({ lowHz, highHz }) => {
    const octaves = values.map((_, i) =>
      Math.max(0, Math.log2(Math.min(highHz, edgeHz(i + 1)) / Math.max(lowHz, edgeHz(i)))),
    );
    return values.reduce((total, value, i) => total + value * octaves[i], 0) / octaves.reduce((a, b) => a + b);
  });
}

export function toThreeBands(values: readonly number[], centresHz: readonly number[]): BandValues {
  const [low, mid, high] = meansOver(ENGINE_BANDS, values, centresHz);
  return [low, mid, high];
}

function readMaterial(
  document: JsonDocument,
  name: string,
  entry: MaterialEntry,
  centresHz?: number[],
): ScenarioMaterial {
  const { preset = DEFAULT_PRESET } = entry;
  if (!Object.hasOwn(PRESETS, preset)) {
    document.fail(
      ["materials", name, "preset"],
      `"${preset}" is no preset. ${suggestion(preset, Object.keys(PRESETS))}`,
    );
  }
  const bands = (key: "absorption" | "scattering" | "transmission_loss_db"): BandValues | undefined => {
    const values = entry[key];
    if (values === undefined) return undefined;
    if (typeof values === "number") return [values, values, values];
    if (values.length !== (centresHz?.length ?? 3)) {
      const needed = centresHz ? `bands_hz has ${centresHz.length}` : "give [low, mid, high], or name them in bands_hz";
      document.fail(["materials", name, key], `${values.length} values; ${needed}.`);
    }
    return centresHz ? toThreeBands(values, centresHz) : [values[0], values[1], values[2]];
  };
  const base = PRESETS[preset];
  const listed = (values?: number | number[]) => (Array.isArray(values) ? values : undefined);
  const octaves = (key: "absorption" | "scattering") => {
    if (entry[key] === undefined) return base[`${key}Octaves`];
    const values = listed(entry[key]);
    return centresHz && values && meansOver(OCTAVE_BANDS, values, centresHz);
  };
  return {
    absorption: bands("absorption") ?? base.absorption,
    scattering: bands("scattering") ?? base.scattering,
    transmissionLossDb: bands("transmission_loss_db") ?? base.transmissionLossDb,
    thicknessMetres: entry.thickness ?? base.thicknessMetres,
    absorptionOctaves: octaves("absorption"),
    scatteringOctaves: octaves("scattering"),
    given: centresHz && {
      absorption: listed(entry.absorption),
      scattering: listed(entry.scattering),
      transmissionLossDb: listed(entry.transmission_loss_db),
    },
  };
}

/** The presets, and over them the scenario's own materials. */
export function readMaterials(document: JsonDocument, file: ScenarioFile): Map<string, Material> {
  const materials = new Map(Object.entries(PRESETS));
  for (const [name, entry] of Object.entries(file.materials)) {
    materials.set(name, readMaterial(document, name, entry, file.bands_hz));
  }
  return materials;
}
