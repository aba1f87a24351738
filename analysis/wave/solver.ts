// Band energies round any rigid cross-section, from one finite-difference run per band.
import type { BandValues } from "../../ts/shared/materials.ts";
import { BAND_EDGES_HZ, bandEnergies, SPEED_OF_SOUND } from "./bands.ts";
import { type Complex, over, polar, scaled } from "./complex.ts";
import type { Polygon } from "./cut-cells.ts";
import { COURANT, cellCentre, type Opening, recordPulse } from "./finite-differences.ts";
import { metresBetween, type Point2 } from "./points.ts";

export interface Problem {
  /** Each must be at least 5 cm thick, or lie along an axis. */
  solids: Polygon[];
  opening?: Opening;
  source: Point2;
  /** What arrives by a longer way than `longestPathMetres` is left out. The cost grows with its excess, squared. */
  receivers: { position: Point2; longestPathMetres: number }[];
  /** Divides the size of a cell, for a check of convergence. The cost grows with its cube. */
  refinement?: number;
}

/**
 * Per band: the cell, the peak of the pulse's spectrum, and how long a record goes on after the last arrival. Mid and
 * high have 7 and 6 cells to their shortest wave, and low has as many as a kerb needs. All are chosen by hand, as the
 * cheapest that agree with the exact solutions.
 */
const RUNS = [
  { cellMetres: 0.05, pulseHz: 130, ringMetres: 10 },
  { cellMetres: 0.02, pulseHz: 1100, ringMetres: 2.5 },
  { cellMetres: 0.007, pulseHz: 4500, ringMetres: 0.4 },
];
/** Beyond this many periods from its middle, a Ricker pulse is under 1e-5. */
const PULSE_PERIODS = 1.25;

const wavenumberOf = (hz: number) => (2 * Math.PI * hz) / SPEED_OF_SOUND;

/** How the grid carries a wave along an axis: sin(kh) for its own wavenumber k, and the group speed over sound's. */
function dispersionOf(wavenumber: number, cellMetres: number) {
  const halfStep = (wavenumber * cellMetres * COURANT) / 2;
  const halfCell = Math.asin(Math.sin(halfStep) / COURANT);
  return { sine: Math.sin(2 * halfCell), speed: Math.cos(halfCell) / Math.cos(halfStep) };
}

function spectrumAt(signal: ArrayLike<number>, radiansPerStep: number): Complex {
  const [cosine, sine] = polar(1, radiansPerStep);
  let [real, imaginary] = [0, 0];
  for (let step = signal.length - 1; step >= 0; step--) {
    const turned = real * cosine - imaginary * sine;
    imaginary = real * sine + imaginary * cosine;
    real = turned + signal[step];
  }
  return [real, imaginary];
}

/** Returns each receiver's pressure over that of the free field, up to a phase, for a wavenumber in the band. */
function solveBand(problem: Problem, band: number): (wavenumber: number) => Complex[] {
  const { pulseHz, ringMetres } = RUNS[band];
  const cellMetres = RUNS[band].cellMetres / (problem.refinement ?? 1);
  const stepMetres = cellMetres * COURANT;
  const pulseMetres = (PULSE_PERIODS * SPEED_OF_SOUND) / pulseHz;
  const pulse = Array.from({ length: Math.ceil((2 * pulseMetres) / stepMetres) }, (_, step) => {
    const square = ((wavenumberOf(pulseHz) * (step * stepMetres - pulseMetres)) / 2) ** 2;
    return (1 - 2 * square) * Math.exp(-square);
  });
  const slowest = dispersionOf(wavenumberOf(BAND_EDGES_HZ[band + 1]), cellMetres).speed;
  const source = cellCentre(problem.source, cellMetres);
  const receivers = problem.receivers.map(({ position, longestPathMetres }) => ({
    position: cellCentre(position, cellMetres),
    steps: Math.ceil((pulseMetres + longestPathMetres / slowest + ringMetres) / stepMetres),
  }));
  const records = recordPulse({ ...problem, cellMetres, source, pulse, receivers }).map((record, index) => {
    const straightMetres = metresBetween(source, receivers[index].position);
    return record.map((pressure, step) => {
      const fade = Math.sin((Math.PI / 2) * Math.min(1, ((record.length - step) * stepMetres) / (ringMetres / 2))) ** 2;
      // A point source also spreads along the third axis, so each arrival is weaker by the root of its path's length.
      const pathMetres = Math.max(step * stepMetres - pulseMetres, straightMetres / 2);
      return (pressure * fade * straightMetres) / Math.sqrt(pathMetres);
    });
  });
  return (wavenumber) => {
    const { sine, speed } = dispersionOf(wavenumber, cellMetres);
    // The grid's own free field far along an axis, weighted as the records are.
    const freeSize = Math.sqrt((speed * cellMetres) / (8 * Math.PI * sine)) / COURANT ** 2;
    const free = scaled(spectrumAt(pulse, wavenumber * stepMetres), freeSize);
    return records.map((record) => over(spectrumAt(record, wavenumber * stepMetres), free));
  };
}

/** For a point source, each receiver's energy per band over that of the free field. */
export function solve(problem: Problem): BandValues[] {
  const bands = RUNS.map((_, band) => solveBand(problem, band));
  return bandEnergies((wavenumber, band) => bands[band](wavenumber));
}
