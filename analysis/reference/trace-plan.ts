// Which traces a scenario needs, and from which end. Sound takes the same paths both ways.
import type { NamedPoint, Pair, Scenario } from "../scenario/scenario.ts";
import { sum } from "../signal/series.ts";
import { shortfall, uncertaintyOf } from "./convergence.ts";
import { type Arrival, inBand } from "./echogram.ts";
import type { Trace } from "./trace.ts";
import { traceSources } from "./trace-all.ts";
import { engineBandOf, type Medium, type TraceGeometry, type TraceJob } from "./trace-input.ts";

export interface SolvedPair extends Pair {
  directSeconds: number;
  directIsClear: boolean;
  arrivals: Arrival[];
}

export interface TraceRequest extends Pick<TraceJob, "seed" | "uncertaintyScale" | "rayCount"> {
  scenario: Scenario;
  geometry: TraceGeometry;
  media: Medium[];
  pairs: SolvedPair[];
  cache: boolean;
}

/** Where one pair was traced. */
export interface TracedPair {
  /** The end that the rays left from. */
  emitter: NamedPoint;
  trace: Trace;
  /** Its place in the trace's lists. */
  index: number;
}

/** A trial from each end is this many segments long. Chosen by hand: a shorter one chooses by chance. */
const TRIAL_SEGMENTS = 500_000;
/**
 * The trial is noisy, so the receivers' end must look this much cheaper, over the share of the pairs that are hidden.
 * Chosen by hand.
 */
const REVERSAL_GAIN = 2;

const endsOf = ({ source, receiver }: Pair, isReversed: boolean) =>
  isReversed ? [receiver, source] : [source, receiver];
const emittersOf = ({ sources, receivers }: Scenario, isReversed: boolean) => (isReversed ? receivers : sources);

function jobOf(request: TraceRequest, emitter: NamedPoint, isReversed: boolean): TraceJob {
  const { scenario, geometry, media, seed, uncertaintyScale, rayCount } = request;
  const emitters = emittersOf(scenario, isReversed);
  const pairs = request.pairs.filter((pair) => endsOf(pair, isReversed)[0] === emitter);
  return {
    geometry,
    media,
    source: emitter.position,
    receivers: pairs.map((pair) => endsOf(pair, isReversed)[1].position),
    isReversed,
    direct: media.map((_, band) =>
      pairs.map(({ directSeconds, directIsClear, arrivals }) => ({
        seconds: directSeconds,
        isClear: directIsClear,
        arrivals: inBand(arrivals, band),
      })),
    ),
    needsDecay: media.map(({ hz }) => scenario.tolerances.lateDecayPercent[engineBandOf(hz)] !== null),
    needsWindows: scenario.tolerances.envelope !== undefined,
    sourceCount: emitters.length,
    seed: seed * emitters.length + emitters.indexOf(emitter),
    uncertaintyScale,
    rayCount,
  };
}

/**
 * Of the rays in a hall, few find a narrow door and then a receiver behind it. Of those from behind the door, many find
 * the hall, and each of them passes the source again and again.
 */
async function isCheaperReversed(request: TraceRequest): Promise<boolean> {
  const { scenario, pairs, cache, rayCount, uncertaintyScale } = request;
  const allHidden = pairs.filter(({ directIsClear }) => !directIsClear);
  const [hidden] = allHidden;
  if (!hidden || rayCount !== undefined) return false;
  const jobs = [false, true].map((isReversed) => ({
    ...jobOf(request, endsOf(hidden, isReversed)[0], isReversed),
    maxSegments: TRIAL_SEGMENTS,
  }));
  const trials = await traceSources(jobs, { name: `${scenario.name}, on trial from both ends`, cache });
  const [forwards, backwards] = trials.map(({ bands, segmentCount }, i) => {
    if (bands[0].echograms.some((bins) => sum(bins) === 0)) return Number.POSITIVE_INFINITY;
    const shortfalls = bands.map(({ replicates }, band) => shortfall(uncertaintyOf(replicates, jobs[i], band)));
    // Not the worst: a band whose decay has a knee just where the fit ends is unsure from either end.
    const median = shortfalls.sort((a, b) => a - b || 0)[shortfalls.length >> 1];
    return jobs[i].sourceCount * segmentCount * Math.max(1, (median / uncertaintyScale) ** 2);
  });
  return REVERSAL_GAIN * pairs.length * backwards < allHidden.length * forwards;
}

/** In the order of the request's pairs. */
export async function tracePairs(request: TraceRequest): Promise<TracedPair[]> {
  const { scenario, pairs, cache } = request;
  const isReversed = await isCheaperReversed(request);
  const emitters = emittersOf(scenario, isReversed);
  const jobs = emitters.map((emitter) => jobOf(request, emitter, isReversed));
  const traces = await traceSources(jobs, { name: scenario.name, cache });
  return pairs.map((pair) => {
    const [emitter, detector] = endsOf(pair, isReversed);
    const index = emittersOf(scenario, !isReversed).indexOf(detector);
    return { emitter, trace: traces[emitters.indexOf(emitter)], index };
  });
}
