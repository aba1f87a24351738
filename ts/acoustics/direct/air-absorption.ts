// The absorption of sound by air.
import { BAND_CENTRES_HZ, type BandValues } from "../../shared/materials.ts";
import { perBand } from "../math/bands.ts";

const ROOM_KELVIN = 293.15;
const TRIPLE_POINT_KELVIN = 273.16;

/** The coefficient m by which air leaves exp(−m · metres) of the energy, at sea level (ISO 9613-1). */
export function airAbsorption(temperatureCelsius: number, humidityPercent: number): BandValues {
  const kelvin = temperatureCelsius + 273.15;
  const warmth = kelvin / ROOM_KELVIN;
  const vapourPercent = humidityPercent * 10 ** (4.6151 - 6.8346 * (TRIPLE_POINT_KELVIN / kelvin) ** 1.261);
  const oxygenHz = 24 + (40400 * vapourPercent * (0.02 + vapourPercent)) / (0.391 + vapourPercent);
  const nitrogenHz = (9 + 280 * vapourPercent * Math.exp(-4.17 * (warmth ** (-1 / 3) - 1))) / Math.sqrt(warmth);
  return perBand((band) => {
    const squared = BAND_CENTRES_HZ[band] ** 2;
    const oxygen = (0.01275 * Math.exp(-2239.1 / kelvin)) / (oxygenHz + squared / oxygenHz);
    const nitrogen = (0.1068 * Math.exp(-3352 / kelvin)) / (nitrogenHz + squared / nitrogenHz);
    return 2 * squared * (1.84e-11 * Math.sqrt(warmth) + warmth ** -2.5 * (oxygen + nitrogen));
  });
}
