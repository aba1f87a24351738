// A band's energy on either side of a moment. The response is cut before it is filtered (ISO 3382-1, annex A), so that
// no filter delays or smears energy across the cut.

import { type Audio, frameEnergy, sliceAudio, subtractAudio } from "../signal/audio.ts";
import { filterAudio, risingEdge } from "../signal/fft.ts";
import { sum } from "../signal/series.ts";
import { type Band, bandEnergies, filterRingSeconds, widthHz } from "./bands.ts";
import type { RecordedShot } from "./shots.ts";

export interface Split {
  /** Per frame, with the ringing past the cut. */
  early: Float64Array;
  /** Per frame from the cut, for as long as the filter rings. After that, the cut makes no difference. */
  lateStart: Float64Array;
}

/**
 * The high-pass rises between these shares of a band's lower edge. Chosen by hand: a steeper one blurs the cut more.
 */
const HIGH_PASS = { from: 0.4, to: 0.8 };
/** It has rung out after this many periods of that edge. */
const HIGH_PASS_PERIODS = 4;
/**
 * The high-pass is used where the sound below a band has this many times its energy per hertz. Chosen by hand: less
 * blurs more cuts, and more lets a room mode leak in.
 */
const LOUD_RATIO = 3;

function cutAt(audio: Audio, band: Band, cutFrame: number, ringFrames: number): Split {
  const energyOf = (from: number, to: number) => bandEnergies(sliceAudio(audio, from, to), [band])[0];
  return {
    early: energyOf(0, cutFrame),
    lateStart: energyOf(cutFrame, cutFrame + 2 * ringFrames).subarray(0, ringFrames),
  };
}

/** With no delay. `paddingFrames` go in front, to hold what it spreads backwards. */
function highPassed({ rateHz, channels }: Audio, { lowHz }: Band, paddingFrames: number): Audio {
  const padded = channels.map((channel) => {
    const longer = new Float32Array(paddingFrames + channel.length);
    longer.set(channel, paddingFrames);
    return longer;
  });
  return filterAudio({ rateHz, channels: padded }, (hz) => risingEdge(hz / lowHz, HIGH_PASS.from, HIGH_PASS.to));
}

/**
 * A cut through a loud room mode or rumble is a click in every band above it, so those are taken out first. That
 * blurs the cut a little, and is left undone where they are quiet, or where it would blur the direct sound.
 */
export function splitAt({ audio, onsetFrame }: RecordedShot, band: Band, cutFrame: number): Split {
  const ringFrames = Math.round(filterRingSeconds(band) * audio.rateHz);
  const plain = cutAt(audio, band, cutFrame, ringFrames);
  const blurFrames = (HIGH_PASS_PERIODS * audio.rateHz) / band.lowHz;
  if (cutFrame - onsetFrame < blurFrames) return plain;
  const upper = highPassed(sliceAudio(audio, 0, cutFrame + 2 * ringFrames), band, ringFrames);
  const lower = subtractAudio(
    sliceAudio(audio, cutFrame, cutFrame + ringFrames),
    sliceAudio(upper, ringFrames + cutFrame),
  );
  const lowerPerHz = sum(frameEnergy(lower.channels)) / (band.lowHz * (HIGH_PASS.from + HIGH_PASS.to) * 0.5);
  const nearCut = sum(plain.early, Math.round(cutFrame - blurFrames / 2)) + sum(plain.lateStart);
  const isLoud = lowerPerHz > (LOUD_RATIO * nearCut) / widthHz(band);
  return isLoud ? cutAt(upper, band, ringFrames + cutFrame, ringFrames) : plain;
}
