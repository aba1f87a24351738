// What theory says of a diffuse room.
import { DecayRanges, decaySeconds, schroederCurve } from "../../../analysis/metrics/decay.ts";
import { airLossDbPerMetre } from "../../../analysis/reference/air-absorption.ts";
import { mean } from "../../../analysis/signal/series.ts";
import type { Triple } from "../fixture.ts";

export function eyring([x, y, z]: Triple, absorption: number, airPerMetre = 0): number {
  const [volume, area] = [x * y * z, 2 * (x * y + y * z + z * x)];
  return (24 * Math.LN10 * volume) / (343 * (-area * Math.log(1 - absorption) + 4 * airPerMetre * volume));
}

const OCTAVE_EDGES_HZ = [
  [88, 177],
  [177, 354],
  [354, 707],
  [707, 1414],
  [1414, 2600],
  [2600, 5200],
  [5657, 11314],
];

/** Eyring's decay at many frequencies across an octave of the late reverb, at 20 °C and 50 % humidity. */
export function eyringAcross(octave: number, size: Triple, absorption: number): number[] {
  const [low, high] = OCTAVE_EDGES_HZ[octave];
  return Array.from({ length: 32 }, (_, index) => {
    const hz = low + ((high - low) * (index + 0.5)) / 32;
    const db = airLossDbPerMetre({ temperatureCelsius: 20, humidityPercent: 50 }, hz);
    return eyring(size, absorption, (db * Math.LN10) / 10);
  });
}

/** Of decays that start equally strong. */
export function t30Of(decays: number[]): number {
  const stepSeconds = Math.max(...decays) / 1000;
  const energy = Array.from({ length: 2000 }, (_, step) =>
    mean(decays.map((seconds) => 1e-6 ** ((step * stepSeconds) / seconds))),
  );
  return decaySeconds(schroederCurve(energy, stepSeconds), DecayRanges.t30) ?? Number.NaN;
}
