// The manual's table of material presets.
import { PRESETS } from "../../ts/shared/materials.ts";
import { code, table } from "./markdown.ts";

export function presetValues(): string[] {
  const rows = Object.entries(PRESETS).map(([name, it]) => [
    code(name),
    ...[it.absorption, it.scattering, it.transmissionLossDb].map((bands) => bands.join(", ")),
    String(it.thicknessMetres),
    it.absorptionOctaves?.join(", ") ?? "",
  ]);
  return table(
    ["Preset", "Absorption", "Scattering", "Transmission loss, dB", "Thickness, m", "Absorption by octave"],
    rows,
  );
}
