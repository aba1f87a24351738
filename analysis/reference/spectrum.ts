// What a band's filter passes of a response that was traced in octaves.
import type { Air } from "../scenario/scenario.ts";
import { addRows, dbToEnergy, indexOfMax, sum } from "../signal/series.ts";
import { airLossDbPerMetre } from "./air-absorption.ts";
import { BIN_SECONDS } from "./echogram.ts";

/** The spectrum is summed at these frequencies: 24 to the octave, from 31 Hz to 20 kHz. More change nothing. */
const SAMPLED_HZ = Array.from({ length: 225 }, (_, i) => 31.25 * 2 ** ((i + 0.5) / 24));
/** Two octaves are compared over blocks of time. Chosen by hand: shorter ones are noisier, and longer ones leave steps. */
const BLOCK = { leastBins: 20, shareOfTime: 0.06 };

/** Per octave, its bins with the share of them that one filter passes. Their sum is that band's echogram. */
export type Parts = Float64Array[];

/**
 * A real decay changes smoothly with frequency, and a wide filter hears most of its slowest end. So between the traced
 * frequencies the surfaces' share is interpolated in decibels, and the air's is worked out exactly.
 */
export class TracedSpectrum {
  private readonly blockEnds: number[] = [];
  /** Per sampled frequency: the nearest octave, and by what its energy is multiplied in each block. */
  private readonly samples: { octave: number; gains: Float64Array }[];

  constructor(
    private readonly octaves: Float64Array[],
    centresHz: readonly number[],
    air: Air,
  ) {
    const { blockEnds } = this;
    for (let end = 0; octaves.some(({ length }) => length > end); blockEnds.push(end))
      end += Math.max(BLOCK.leastBins, Math.round(BLOCK.shareOfTime * end));
    const startOf = (block: number) => blockEnds[block - 1] ?? 0;
    const totals = octaves.map((bins) => blockEnds.map((end, block) => sum(bins, startOf(block), end)));
    const metres = octaves.map((bins, octave) =>
      blockEnds.map((end, block) => {
        const moment = sum(bins.subarray(startOf(block), end).map((energy, i) => energy * (i + 0.5)));
        return (startOf(block) + (moment / totals[octave][block] || 0)) * BIN_SECONDS * air.speedMetresPerSecond;
      }),
    );
    const centreLossesDb = centresHz.map((hz) => airLossDbPerMetre(air, hz));
    this.samples = SAMPLED_HZ.map((hz) => {
      const octave = indexOfMax(centresHz.map((centreHz) => -Math.abs(Math.log(hz / centreHz))));
      const next = octave + Math.sign(hz - centresHz[octave]);
      const other = next in centresHz ? next : octave;
      const share =
        other === octave ? 0 : Math.log(hz / centresHz[octave]) / Math.log(centresHz[other] / centresHz[octave]);
      const moreLossDb =
        airLossDbPerMetre(air, hz) - (1 - share) * centreLossesDb[octave] - share * centreLossesDb[other];
      const gains = Float64Array.from(blockEnds, (_, block) => {
        const [own, others] = [totals[octave][block], totals[other][block]];
        if (own === 0) return 0;
        // An empty block before the other octave's end is one that its rays happened to miss.
        const ratio = others > 0 ? others / own : Number(octaves[other].length > startOf(block));
        return ratio ** share * dbToEnergy(-moreLossDb * metres[octave][block]);
      });
      return { octave, gains };
    });
  }

  /** `gainAt` is in amplitude. A response that is the same at all frequencies comes out unchanged. */
  parts(gainAt: (hz: number) => number): Parts {
    const weights = SAMPLED_HZ.map((hz) => hz * gainAt(hz) ** 2);
    const total = sum(weights);
    return this.octaves.map((bins, octave) => {
      const gains = addRows(
        this.samples.flatMap((sample, i) =>
          sample.octave === octave && weights[i] > 0 ? sample.gains.map((gain) => (gain * weights[i]) / total) : [],
        ),
      );
      let block = 0;
      return bins.slice(0, gains.length > 0 ? undefined : 0).map((energy, bin) => {
        if (bin === this.blockEnds[block]) block++;
        return energy * gains[block];
      });
    });
  }

  through(gainAt: (hz: number) => number): Float64Array {
    return addRows(this.parts(gainAt));
  }
}
