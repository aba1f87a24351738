// Reads the echogram that the rays have given a source, before anything is made of it.
import { withRoute } from "../../../ts/acoustics/reverb/route-reverb.ts";
import type { Source } from "../../../ts/acoustics/source.ts";
import { Echogram } from "../../../ts/shared/layouts.ts";
import { type HeardSource, kernels, type SimulationFixture } from "../fixture.ts";

const { binCount, binsPerDoubling, firstSeconds, stride } = Echogram;
const startOf = (bin: number) => firstSeconds * (2 ** (bin / binsPerDoubling) - 1);
const BINS = Array.from({ length: binCount }, (_, bin) => bin);

/** Times are seconds after sound could arrive in a straight line. Octave 3 is 1000 Hz. */
export class Traced {
  readonly echogram: Float64Array;

  constructor(fixture: SimulationFixture, { id }: HeardSource) {
    const started: { id: number; source: Source }[] = Reflect.get(fixture.frontEnd, "changes").started;
    const { source } = started.find((entry) => entry.id === id) ?? Reflect.get(fixture.simulation, "playing")[id];
    this.echogram = withRoute(source.route, source.late, kernels).slice();
  }

  /** For a table that is replaced so soon after the sound's start. */
  replaceFrom(seconds: number, next: Traced): void {
    const first = BINS.findIndex((bin) => startOf(bin) >= seconds) * stride;
    this.echogram.set(next.echogram.subarray(first), first);
  }

  energy(from = 0, to = Infinity, octave = 3): number {
    return this.sum(Echogram.energy + octave, from, to);
  }

  direction(from: number, to: number): number[] {
    return [0, 1, 2].map((axis) => this.sum(Echogram.trebleDirection + axis, from, to));
  }

  /** Twice the time that Schroeder's curve takes from −5 to −35 dB. */
  decay(octave = 3): number {
    const left = new Array<number>(binCount + 1).fill(0);
    for (const bin of BINS.toReversed())
      left[bin] = left[bin + 1] + this.echogram[bin * stride + Echogram.energy + octave];
    const timeTo = (fallDb: number) => {
      const level = left[0] * 10 ** (-fallDb / 10);
      const bin = left.findIndex((energy) => energy < level) - 1;
      const share = Math.log(left[bin] / level) / Math.log(left[bin] / left[bin + 1]);
      return startOf(bin) + share * (startOf(bin + 1) - startOf(bin));
    };
    return 2 * (timeTo(35) - timeTo(5));
  }

  private sum(field: number, from: number, to: number): number {
    return BINS.reduce((sum, bin) => {
      const inside = Math.min(to, startOf(bin + 1)) - Math.max(from, startOf(bin));
      return inside > 0
        ? sum + (this.echogram[bin * stride + field] * inside) / (startOf(bin + 1) - startOf(bin))
        : sum;
    }, 0);
  }
}
