// Air absorption for the reference, written apart from the engine's so that it checks that too.
import type { Air } from "../scenario/scenario.ts";

const ROOM_KELVIN = 293.15;
const TRIPLE_POINT_KELVIN = 273.16;

/** ISO 9613-1, for a pure tone at sea-level pressure. */
export function airLossDbPerMetre(air: Pick<Air, "temperatureCelsius" | "humidityPercent">, hz: number): number {
  const kelvin = air.temperatureCelsius + 273.15;
  const warmth = kelvin / ROOM_KELVIN;
  const vapourPercent = air.humidityPercent * 10 ** (4.6151 - 6.8346 * (TRIPLE_POINT_KELVIN / kelvin) ** 1.261);
  const oxygenHz = 24 + (4.04e4 * vapourPercent * (0.02 + vapourPercent)) / (0.391 + vapourPercent);
  const nitrogenHz = (9 + 280 * vapourPercent * Math.exp(-4.17 * (warmth ** (-1 / 3) - 1))) / Math.sqrt(warmth);
  const oxygen = (0.01275 * Math.exp(-2239.1 / kelvin)) / (oxygenHz + hz ** 2 / oxygenHz);
  const nitrogen = (0.1068 * Math.exp(-3352 / kelvin)) / (nitrogenHz + hz ** 2 / nitrogenHz);
  return 8.686 * hz ** 2 * (1.84e-11 * Math.sqrt(warmth) + warmth ** -2.5 * (oxygen + nitrogen));
}
