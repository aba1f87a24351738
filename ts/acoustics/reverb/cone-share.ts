// For estimates of reverb that do not know which way the sound leaves its source.

import type { BandValues } from "../../shared/materials.ts";
import type { Cone } from "../conditions.ts";
import { perBand } from "../math/bands.ts";

/** What is left of an energy once the cone has taken its mean over all directions. */
export function afterMeanCone(energy: BandValues, cone: Cone | undefined): BandValues {
  if (!cone) return energy;
  const inside = (1 - Math.cos(cone.halfAngleRadians)) / 2;
  return perBand((band) => energy[band] * (inside + (1 - inside) * cone.gain[band] ** 2));
}
