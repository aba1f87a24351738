// The independent check on the engine: geometric acoustics by brute force.
import { OCTAVE_CENTRES_HZ } from "../../ts/shared/constants.ts";
import { BAND_CENTRES_HZ } from "../../ts/shared/materials.ts";
import {
  distanceMetres,
  type NamedPoint,
  type Pair,
  type Point,
  pairsOf,
  type Scenario,
} from "../scenario/scenario.ts";
import { indexOfMax, sum } from "../signal/series.ts";
import {
  halfInterval,
  type Replicates,
  shortfall,
  type TracedFigure,
  type Uncertainty,
  worstOf,
} from "./convergence.ts";
import { DirectSound, type SolvedArrival } from "./direct.ts";
import { withArrivals } from "./echogram.ts";
import { TracedSpectrum } from "./spectrum.ts";
import { type MirrorPath, MirrorPaths } from "./specular/mirror-paths.ts";
import { Surfaces } from "./surfaces.ts";
import { type Medium, mediaOf, traceGeometryOf } from "./trace-input.ts";
import { tracePairs } from "./trace-plan.ts";
import { inWideBands } from "./wide-bands.ts";

/** Energies are on the scale where the direct sound, without air, is 1/d². */
export interface Echogram extends Pair {
  /** The travel time along the straight line, blocked or not. */
  directSeconds: number;
  directIsClear: boolean;
  /** Per band: the direct sound with nothing in its way. */
  freeFieldEnergy: number[];
  /** The direct sound as it does arrive: straight, and then each diffracted path. */
  arrivals: SolvedArrival[];
  /** Per band: what is left of the arrivals when the free field is subtracted. Where the line is clear, it counts as reflected. */
  changedEnergy: number[];
  /** Per band: the mean direction that the late reverb comes from, weighted by energy. */
  lateDirections: Point[];
  /** Per band: everything else, in bins of `BIN_SECONDS` since the emission. */
  reflected: Float64Array[];
  /** Where its three bands are summed from octaves: the strongest specular reflections among that, which interfere. */
  mirrorPaths?: MirrorPath[];
  /** Per band. */
  replicates: Replicates[];
  /** The end that the rays left from. By default, the source. */
  emitter?: NamedPoint;
  /** Where its three bands are summed from octaves: those, as they were traced. */
  octaves?: Echogram & { spectrum: TracedSpectrum };
}

export interface Reference {
  /** In the order of `pairsOf`. */
  echograms: Echogram[];
  rayCount: number;
  /** The worst over sources and bands. */
  uncertainty: Uncertainty;
  converged: boolean;
}

export interface ReferenceOptions {
  seed?: number;
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  /** At 2, it is twice as uncertain and takes a quarter of the rays. */
  uncertaintyScale?: number;
  /** For each source, in place of as many as it takes to converge. */
  rayCount?: number;
  /** The centres of the bands to trace and return. By default it traces octaves, and sums them up as the engine's three bands. */
  bandsHz?: readonly number[];
}

/** In an octave, the targets hold for the standard error of the pairs' mean, and twice them for that of each pair. */
const NARROW_BAND_UNCERTAINTY_SCALE = 2;

/** Roughly the highest sample of a millisecond that holds one band of a unit impulse, as a pulse or as noise. */
const BAND_PEAKS = [0.05, 0.15, 0.9];

/** Roughly the energy of the response's highest sample, against the free field's. */
export function peakShare({ reflected, arrivals, freeFieldEnergy }: Echogram): number {
  const peaks = reflected.map((row, band) => {
    const bins = withArrivals(row, arrivals, band);
    return BAND_PEAKS[band] * Math.sqrt(bins[indexOfMax(bins)] / freeFieldEnergy[band]);
  });
  return sum(peaks) ** 2;
}

/** Half of the 95 % confidence interval of a figure's mean over these pairs. It counts the rays' noise alone. */
export function intervalOf(echograms: Echogram[], band: number, figure: TracedFigure): number | null {
  const emitterOf = ({ emitter, source }: Echogram) => emitter ?? source;
  const groups = [...new Set(echograms.map(emitterOf))].map((end) => echograms.filter((it) => emitterOf(it) === end));
  return halfInterval(groups.map((pairs) => pairs.map(({ replicates }) => replicates[band][figure] ?? [])));
}

/** Each pair's direct sound. `withRays` completes it, given the rays' energy in each band. */
function solvePairs(scenario: Scenario, surfaces: Surfaces, media: Medium[]) {
  const direct = new DirectSound(surfaces, media);
  return pairsOf(scenario).map((pair) => {
    const metres = distanceMetres(pair);
    const freeFieldEnergy = media.map(({ airPerMetre }) => Math.exp(-airPerMetre * metres) / metres ** 2);
    const solved = direct.solve(pair);
    const sound = {
      ...pair,
      directSeconds: metres / scenario.air.speedMetresPerSecond,
      directIsClear: surfaces.hasLineOfSight(pair),
      freeFieldEnergy,
      arrivals: solved.arrivals,
    };
    const withRays = (rays: Pick<Echogram, "reflected" | "replicates" | "lateDirections" | "emitter">): Echogram => ({
      ...sound,
      ...rays,
      changedEnergy: direct.changeFrom(
        freeFieldEnergy,
        solved,
        rays.reflected.map((bins) => sum(bins)),
      ),
    });
    return { sound, withRays };
  });
}

export async function traceReference(scenario: Scenario, options: ReferenceOptions = {}): Promise<Reference> {
  const { seed = 0, cache = true, uncertaintyScale = 1, rayCount, bandsHz = OCTAVE_CENTRES_HZ } = options;
  const bandScale = bandsHz === BAND_CENTRES_HZ ? 1 : NARROW_BAND_UNCERTAINTY_SCALE;
  const [geometry, media] = [traceGeometryOf(scenario), mediaOf(scenario, bandsHz)];
  const surfaces = new Surfaces(geometry);
  const solved = solvePairs(scenario, surfaces, media);
  const pairs = solved.map(({ sound }) => sound);
  const effort = { seed, cache, rayCount, uncertaintyScale: uncertaintyScale * bandScale };
  const traced = await tracePairs({ scenario, geometry, media, pairs, ...effort });
  const asTraced = traced.map(({ emitter, trace: { bands }, index }, pair) =>
    solved[pair].withRays({
      emitter,
      lateDirections: bands.map((band) => band.lateDirections[index]),
      reflected: bands.map((band) => band.echograms[index]),
      replicates: bands.map((band) => band.replicates[index]),
    }),
  );
  const wideMedia = mediaOf(scenario);
  const mirrors = new MirrorPaths(surfaces, wideMedia);
  const echograms = options.bandsHz
    ? asTraced
    : solvePairs(scenario, surfaces, wideMedia).map(({ withRays }, pair) => {
        const octaves = asTraced[pair];
        const spectrum = new TracedSpectrum(octaves.reflected, bandsHz, scenario.air);
        const echogram = withRays({ ...inWideBands(octaves, spectrum), emitter: octaves.emitter });
        return { ...echogram, mirrorPaths: mirrors.solve(echogram), octaves: { ...octaves, spectrum } };
      });
  const all = [...new Set(traced.map(({ trace }) => trace))];
  const uncertainty = worstOf(
    all.map((trace) => trace.uncertainty),
    bandScale,
  );
  const converged = shortfall(uncertainty) <= uncertaintyScale;
  return { echograms, rayCount: sum(all.map((trace) => trace.rayCount)), uncertainty, converged };
}
