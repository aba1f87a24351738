// The direct sound, solved and not sampled: the straight path, and all that is diffracted.

import type { Vector3 } from "three";
import { BAND_CENTRES_HZ } from "../../ts/shared/materials.ts";
import { ENGINE_BANDS } from "../metrics/bands.ts";
import type { Pair } from "../scenario/scenario.ts";
import { indexOfMax, sum } from "../signal/series.ts";
import { type FrequencyRange, jointEnergy, rangeRound } from "./diffraction/interference.ts";
import { directionTo } from "./diffraction/path.ts";
import { type Wave, WaveFinder } from "./diffraction/waves.ts";
import type { Arrival } from "./echogram.ts";
import type { Surfaces } from "./surfaces.ts";
import type { Medium } from "./trace-input.ts";

/** Paths are ranked by their energy in the band nearest to this. */
const MID_HZ = BAND_CENTRES_HZ[1];
/** A path that is under this share of the strongest's amplitude in every band is left out: 40 dB down. */
const FAINT_SHARE = 0.01;

/** The engine's bands, or else an octave each. */
function rangesOf(media: Medium[]): readonly FrequencyRange[] {
  const areEngines =
    media.length === ENGINE_BANDS.length && media.every(({ hz }, band) => hz === BAND_CENTRES_HZ[band]);
  return areEngines ? ENGINE_BANDS : media.map(({ hz }) => rangeRound(hz, 1));
}

const pulsesOf = (arrivals: Arrival[], band: number) =>
  arrivals.map(({ seconds, amplitude }) => ({ seconds, amplitude: amplitude[band] }));

export interface SolvedArrival extends Arrival {
  /** It reflects as well as diffracts. */
  isReflected?: boolean;
}

export interface SolvedSound {
  /** The straight path, and then the diffracted ones, strongest first. */
  arrivals: SolvedArrival[];
  /** The ground's plain reflection, where the line is clear. It interferes with the arrivals, but rays carry its energy. */
  ground?: Arrival;
}

export class DirectSound {
  private readonly mid: number;
  private readonly finder: WaveFinder;

  /** `ranges` are the frequencies over which each band's interference is averaged. */
  constructor(
    private readonly surfaces: Surfaces,
    private readonly media: Medium[],
    private readonly ranges = rangesOf(media),
  ) {
    this.mid = indexOfMax(media.map(({ hz }) => -Math.abs(Math.log(hz / MID_HZ))));
    this.finder = new WaveFinder(surfaces, media, this.mid);
  }

  /** Without `reflections`, it leaves out the diffracted paths that are reflected too. */
  solve({ source, receiver }: Pair, { reflections = true } = {}): SolvedSound {
    const { surfaces, media } = this;
    const [from, to] = [source, receiver].map(({ position }) => surfaces.local(position));
    const isClear = surfaces.sees(from, to);
    const {
      straight,
      diffracted: waves,
      ground,
    } = isClear ? this.finder.inLight(from, to) : this.finder.inShadow(from, to);
    const [first, ...all] = [
      { metres: from.distanceTo(to), last: from, amplitude: straight, isReflected: false },
      ...waves.filter(({ isReflected }) => reflections || !isReflected),
    ].map((wave) => this.arrivalOf(wave, to));
    const rivals = isClear ? [first, ...all] : all;
    const peaks = media.map((_, band) => Math.max(...rivals.map(({ amplitude }) => amplitude[band])));
    const diffracted = all
      .filter(({ amplitude }) => amplitude.some((value, band) => value > FAINT_SHARE * peaks[band]))
      .sort((a, b) => b.energy[this.mid] - a.energy[this.mid]);
    // What passes through a wall has a phase of its own, so it adds as an energy.
    const arrivals = isClear ? this.interfering([first, ...diffracted]) : [first, ...this.interfering(diffracted)];
    return { arrivals, ground: ground && this.arrivalOf(ground, to) };
  }

  /**
   * Per band: what a solved sound adds to the rays' energy once the free field's pulse is subtracted. It is negative
   * where it cancels some of the ground's reflection.
   */
  changeFrom(freeFieldEnergy: number[], { arrivals, ground }: SolvedSound, rayEnergy: number[]): number[] {
    return this.ranges.map((range, band) => {
      const free = { seconds: arrivals[0].seconds, amplitude: -Math.sqrt(freeFieldEnergy[band]) };
      const pulses = pulsesOf(ground ? [...arrivals, ground] : arrivals, band);
      return jointEnergy([...pulses, free], range) - Math.min(rayEnergy[band], ground?.energy[band] ?? 0);
    });
  }

  private arrivalOf({ metres, last, amplitude: kept, isReflected }: Wave, receiver: Vector3): SolvedArrival {
    const amplitude = this.media.map(
      ({ airPerMetre }, band) => (kept[band] * Math.exp((-airPerMetre * metres) / 2)) / metres,
    );
    return {
      seconds: metres / this.media[0].speedMetresPerSecond,
      energy: amplitude.map((value) => value ** 2),
      amplitude,
      direction: directionTo(last, receiver).toArray(),
      isReflected,
    };
  }

  /** Scales the energies alike, so that their sum is that of the paths heard together. */
  private interfering(arrivals: Arrival[]): Arrival[] {
    const scales = this.ranges.map(
      (range, band) =>
        jointEnergy(pulsesOf(arrivals, band), range) / sum(arrivals.map(({ energy }) => energy[band])) || 0,
    );
    return arrivals.map((arrival) => ({
      ...arrival,
      energy: arrival.energy.map((energy, band) => energy * scales[band]),
    }));
  }
}
