// The barrier formula of Kurze and Anderson (1971), for the engines that know only a path difference.
import { BAND_CENTRES_HZ, type BandValues } from "../../shared/materials.ts";
import { amplitudeOfDb, perBand } from "../math/bands.ts";

/** The amplitude at the border of an edge's shadow. */
export const GRAZING_GAIN = amplitudeOfDb(-5);

/** The amplitude behind an edge. */
export function kurzeAnderson(pathDifferenceMetres: number, speedOfSound: number): BandValues {
  return perBand((band) => {
    const fresnelNumber = (2 * Math.max(pathDifferenceMetres, 0) * BAND_CENTRES_HZ[band]) / speedOfSound;
    const root = Math.sqrt(2 * Math.PI * fresnelNumber);
    return GRAZING_GAIN * (root > 1e-6 ? Math.tanh(root) / root : 1);
  });
}
