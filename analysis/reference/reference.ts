// The independent check on the engine: geometric acoustics by brute force, from the source.
import { distanceMetres, type Pair, type Point, type Scenario } from "../scenario/scenario.ts";
import { indexOfMax, sum } from "../signal/series.ts";
import { halfInterval, type Replicates, shortfall, type TracedFigure, type Uncertainty } from "./convergence.ts";
import { DirectSound } from "./direct.ts";
import { type Arrival, inBand, withArrivals } from "./echogram.ts";
import { Surfaces } from "./surfaces.ts";
import { traceSources } from "./trace-all.ts";
import { engineBandOf, mediaOf, traceGeometryOf } from "./trace-input.ts";

/** Energies are on the scale where the direct sound, without air, is 1/d². */
export interface Echogram extends Pair {
  /** The travel time along the straight line, blocked or not. */
  directSeconds: number;
  directIsClear: boolean;
  /** Per band: the direct sound with nothing in its way. */
  freeFieldEnergy: number[];
  /** The direct sound as it does arrive: straight, and then each diffracted path. */
  arrivals: Arrival[];
  /** Per band: what is left of the arrivals when the free field is subtracted. Where the line is clear, it counts as reflected. */
  changedEnergy: number[];
  /** Per band: the mean direction that the late reverb comes from, weighted by energy. */
  lateDirections: Point[];
  /** Per band: everything else, in bins of `BIN_SECONDS` since the emission. */
  reflected: Float64Array[];
  /** Per band. */
  replicates: Replicates[];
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
  /** For each source and band, in place of as many as it takes to converge. */
  rayCount?: number;
  /** The centres of the bands to trace, in place of the engine's three. */
  bandsHz?: number[];
}

/** About four narrow bands span one of the engine's, so their mean is as certain as that is, for as many rays. */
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
  const sources = [...new Set(echograms.map(({ source }) => source))];
  const pairsOf = (source: Pair["source"]) => echograms.filter((pair) => pair.source === source);
  return halfInterval(sources.map((source) => pairsOf(source).map(({ replicates }) => replicates[band][figure] ?? [])));
}

export async function traceReference(scenario: Scenario, options: ReferenceOptions = {}): Promise<Reference> {
  const { seed = 0, cache = true } = options;
  const uncertaintyScale = (options.uncertaintyScale ?? 1) * (options.bandsHz ? NARROW_BAND_UNCERTAINTY_SCALE : 1);
  const { sources, receivers, air, tolerances } = scenario;
  const [geometry, media] = [traceGeometryOf(scenario), mediaOf(scenario, options.bandsHz)];
  const surfaces = new Surfaces(geometry);
  const direct = new DirectSound(surfaces, media);
  const pairs = sources.map((source) =>
    receivers.map((receiver) => {
      const metres = distanceMetres({ source, receiver });
      const freeFieldEnergy = media.map(({ airPerMetre }) => Math.exp(-airPerMetre * metres) / metres ** 2);
      const solved = direct.solve({ source, receiver });
      return {
        source,
        receiver,
        directSeconds: metres / air.speedMetresPerSecond,
        directIsClear: surfaces.hasLineOfSight({ source, receiver }),
        freeFieldEnergy,
        solved,
      };
    }),
  );
  const jobs = sources.flatMap((source, s) =>
    media.map((medium, band) => ({
      geometry,
      medium,
      source: source.position,
      receivers: receivers.map((receiver) => receiver.position),
      direct: pairs[s].map(({ directSeconds, directIsClear, solved }) => ({
        seconds: directSeconds,
        isClear: directIsClear,
        arrivals: inBand(solved.arrivals, band),
      })),
      needsDecay: tolerances.lateDecayPercent[engineBandOf(medium.hz)] !== null,
      sourceCount: sources.length,
      seed: (seed * sources.length + s) * media.length + band,
      uncertaintyScale,
      rayCount: options.rayCount,
    })),
  );
  const traces = await traceSources(jobs, { name: scenario.name, cache });
  const echograms = pairs.flatMap((ofSource, s) => {
    const bands = traces.slice(s * media.length, (s + 1) * media.length);
    return ofSource.map(({ solved, ...pair }, r) => ({
      ...pair,
      arrivals: solved.arrivals,
      changedEnergy: direct.changeFrom(
        pair.freeFieldEnergy,
        solved,
        bands.map((trace) => sum(trace.echograms[r])),
      ),
      lateDirections: bands.map((trace) => trace.lateDirections[r]),
      reflected: bands.map((trace) => trace.echograms[r]),
      replicates: bands.map((trace) => trace.replicates[r]),
    }));
  });
  const worst = (key: keyof Uncertainty) => Math.max(...traces.map((trace) => trace.uncertainty[key]));
  const uncertainty = { decayPercent: worst("decayPercent"), levelDb: worst("levelDb") };
  const rayCount = traces.reduce((total, trace) => total + trace.rayCount, 0);
  return { echograms, rayCount, uncertainty, converged: shortfall(uncertainty) <= uncertaintyScale };
}
