// Removes what recorders and editors add to a response: a DC offset, trailing silence and a fade-out. The thresholds
// are chosen by hand: looser ones find more fades, and may cut off a slow second slope.
import { type Audio, frameCount, sliceAudio } from "../signal/audio.ts";
import { energyToDb, indexOfMax, mean } from "../signal/series.ts";
import { trebleEnvelope } from "./envelope.ts";

const OFFSET_SAMPLES = 10_000;
const MIN_OFFSET_SECONDS = 0.05;
const FADE_BLOCKS = 50;
/** A noise floor lasts this many blocks, this far under the peak. */
const NOISE_FLOOR = { blocks: 10, belowPeakDb: 20 };
/** A noise floor drifts by at most this much, or this share of its depth: less than any decay falls in those blocks. */
const FLOOR_DRIFT = { db: 3, shareOfDepth: 0.1 };

export function withoutTrailingSilence(audio: Audio): Audio {
  const last = Math.max(...audio.channels.map((channel) => channel.findLastIndex((sample) => sample !== 0)));
  return sliceAudio(audio, 0, last + 1);
}

/** The DC offset, as the median, which the response itself hardly moves. */
function offsetOf(channel: Float32Array): number {
  const stride = Math.ceil(channel.length / OFFSET_SAMPLES);
  const picked = Float32Array.from({ length: Math.floor(channel.length / stride) }, (_, i) => channel[i * stride]);
  return picked.sort()[picked.length >> 1];
}

/** A constant offset would turn every cut into a step, which sounds in all bands. Padding stays silent. */
export function withoutOffset(audio: Audio): Audio {
  const channels = audio.channels.map((channel) => {
    const [from, to] = [channel.findIndex((sample) => sample !== 0), channel.findLastIndex((sample) => sample !== 0)];
    const offset = from < 0 ? 0 : offsetOf(channel.subarray(from, to + 1));
    // A lone click or pulse is its own median.
    if (offset === 0 || to - from < MIN_OFFSET_SECONDS * audio.rateHz) return channel;
    const centred = channel.slice();
    for (let i = from; i <= to; i++) centred[i] -= offset;
    return centred;
  });
  return { ...audio, channels };
}

/**
 * Where a steady noise floor starts to be faded out. Lundeby's method takes the noise from the end of the file, and
 * would count the floor before a fade as decay. The second slope of coupled rooms is no floor: it is steady for less
 * time than it goes on falling.
 */
export function fadeOutFrame(audio: Audio): number | undefined {
  const blockFrames = Math.floor(frameCount(audio) / FADE_BLOCKS);
  if (blockFrames === 0) return undefined;
  const levelsDb = trebleEnvelope(audio, blockFrames).subarray(0, FADE_BLOCKS).map(energyToDb);
  const peak = indexOfMax(levelsDb);
  const driftDb = (db: number) => Math.max(FLOOR_DRIFT.db, FLOOR_DRIFT.shareOfDepth * (levelsDb[peak] - db));
  const isSteady = (from: number, to: number) => {
    const highestDb = Math.max(...levelsDb.subarray(from, to));
    return highestDb - Math.min(...levelsDb.subarray(from, to)) <= driftDb(highestDb);
  };
  let floor = { from: 0, to: 0 };
  for (let from = peak, to = peak; to <= FADE_BLOCKS; to++) {
    while (from < to && !isSteady(from, to)) from++;
    if (to - from > floor.to - floor.from) floor = { from, to };
  }
  const floorDb = mean(levelsDb.subarray(floor.from, floor.to));
  const isFloor =
    floor.to - floor.from >= Math.max(NOISE_FLOOR.blocks, FADE_BLOCKS - floor.to) &&
    floorDb <= levelsDb[peak] - NOISE_FLOOR.belowPeakDb;
  if (!(isFloor && levelsDb[FADE_BLOCKS - 1] < floorDb - 2 * driftDb(floorDb))) return undefined;
  // The floor's last blocks are already the start of the fade.
  const last = levelsDb.subarray(0, floor.to).findLastIndex((level) => level >= floorDb - FLOOR_DRIFT.db);
  return (last + 1) * blockFrames;
}
