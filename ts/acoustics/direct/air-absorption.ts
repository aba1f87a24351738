// The absorption of sound by air.
import { OCTAVE_CENTRES_HZ, OCTAVE_EDGES_HZ } from "../../shared/constants.ts";
import { BAND_CENTRES_HZ, type BandValues, type OctaveValues } from "../../shared/materials.ts";
import { perBand } from "../math/bands.ts";

const ROOM_KELVIN = 293.15;
const TRIPLE_POINT_KELVIN = 273.16;

/** The coefficients m by which air leaves exp(−m · metres) of the energy. */
export interface Air {
  airPerMetre: BandValues;
  airOctavesPerMetre: OctaveValues;
}

export const NO_AIR: Air = { airPerMetre: [0, 0, 0], airOctavesPerMetre: OCTAVE_CENTRES_HZ.map(() => 0) };

/** From this octave on, the kernels follow the lower and upper half apart: see `afterAir`. */
const FIRST_SPLIT_OCTAVE = 5;
/**
 * Where each octave's loss is read, as the late reverb has its edges: in its middle, or at the two points of Gauss's rule
 * for a mean. The first counts as an octave wide, and the last as the usual one round its centre.
 */
const OCTAVE_POINTS_HZ = OCTAVE_CENTRES_HZ.map((centreHz, octave) => {
  const high = OCTAVE_EDGES_HZ[octave] ?? centreHz * Math.SQRT2;
  const low = (octave in OCTAVE_EDGES_HZ && OCTAVE_EDGES_HZ[octave - 1]) || high / 2;
  return [-1, 1].map((side) =>
    octave < FIRST_SPLIT_OCTAVE ? Math.sqrt(low * high) : (low + high + (side * (high - low)) / Math.sqrt(3)) / 2,
  );
});

/** At sea level (ISO 9613-1). */
export function airAbsorption(temperatureCelsius: number, humidityPercent: number): Air {
  const kelvin = temperatureCelsius + 273.15;
  const warmth = kelvin / ROOM_KELVIN;
  const vapourPercent = humidityPercent * 10 ** (4.6151 - 6.8346 * (TRIPLE_POINT_KELVIN / kelvin) ** 1.261);
  const oxygenHz = 24 + (40400 * vapourPercent * (0.02 + vapourPercent)) / (0.391 + vapourPercent);
  const nitrogenHz = (9 + 280 * vapourPercent * Math.exp(-4.17 * (warmth ** (-1 / 3) - 1))) / Math.sqrt(warmth);
  const at = (hz: number) => {
    const squared = hz ** 2;
    const oxygen = (0.01275 * Math.exp(-2239.1 / kelvin)) / (oxygenHz + squared / oxygenHz);
    const nitrogen = (0.1068 * Math.exp(-3352 / kelvin)) / (nitrogenHz + squared / nitrogenHz);
    return 2 * squared * (1.84e-11 * Math.sqrt(warmth) + warmth ** -2.5 * (oxygen + nitrogen));
  };
  return {
    airPerMetre: perBand((band) => at(BAND_CENTRES_HZ[band])),
    airOctavesPerMetre: OCTAVE_POINTS_HZ.map(([lower, upper]) => (at(lower) + at(upper)) / 2),
  };
}
