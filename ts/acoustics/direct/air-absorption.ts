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

/** The middle of each octave, as the late reverb has its edges. The outer two count as an octave wide. */
const OCTAVE_MIDDLES_HZ = OCTAVE_CENTRES_HZ.map((_, octave) => {
  const [low, high] = [OCTAVE_EDGES_HZ[octave - 1], OCTAVE_EDGES_HZ[octave]];
  return Math.sqrt((low ?? high / 2) * (high ?? 2 * low));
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
  return { airPerMetre: perBand((band) => at(BAND_CENTRES_HZ[band])), airOctavesPerMetre: OCTAVE_MIDDLES_HZ.map(at) };
}
