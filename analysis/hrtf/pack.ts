// Packs a measured set of HRIRs for extension/dsp/spatial/hrtf.cpp, as little-endian 32-bit floats:
//   an `HrtfHeader`
//   per direction: x, y, z, the left ear's filter, the right ear's
//   per harmonic: its filter to the right ear
// A filter is the time of its first frame, in seconds after the middle of the head, and then its frames.
import { HRTF_FORMAT_VERSION } from "../../ts/shared/constants.ts";
import { HrtfHeader } from "../../ts/shared/layouts.ts";
import { cuesOf, workingRateHz } from "./cues.ts";
import { designDecoder } from "./decoder.ts";
import { fillGaps } from "./gaps.ts";
import { equalise, type HeadResponse } from "./responses.ts";
import { selectSphere } from "./selection.ts";
import { readSofa } from "./sofa.ts";
import { cut, samplesOf } from "./spectra.ts";

/**
 * Resampled to 48 kHz, these come to 64 and 96 taps. Longer filters keep finer spectral detail, and cost the audio
 * thread more.
 */
const RESPONSE_SECONDS = 0.00106;
const DECODER_SECONDS = 0.00172;
/** The part of a decoder filter that lies before time 0, since the near ear leads the middle of the head. */
const DECODER_LEAD_SECONDS = 0.00048;
/** A set with a lower rate gets a note that it lacks treble. */
const FULL_RANGE_RATE_HZ = 32000;

export interface PackedHrtf {
  bytes: Uint8Array;
  /** Of the file. */
  rateHz: number;
  usedDirections: number;
  /** The part of the sphere that was estimated from the rest. */
  filledShare: number;
  notes: string[];
}

function pack(sphere: HeadResponse[], rateHz: number): Uint8Array {
  const [responseFrames, decoderFrames] = [RESPONSE_SECONDS, DECODER_SECONDS].map((seconds) =>
    Math.round(seconds * rateHz),
  );
  const leadFrames = Math.floor(DECODER_LEAD_SECONDS * rateHz);
  const responses = sphere.flatMap(({ direction, ears }) => [
    ...direction,
    ...ears.flatMap((ear) => [ear.delaySeconds, ...cut(samplesOf(ear), 0, responseFrames, [0, responseFrames / 4])]),
  ]);
  const decoder = designDecoder(sphere, rateHz).flatMap((filter) => [
    -leadFrames / rateHz,
    ...cut(samplesOf(filter), -leadFrames, decoderFrames, [leadFrames / 5, decoderFrames / 5]),
  ]);
  const header = new Array<number>(HrtfHeader.size);
  header[HrtfHeader.version] = HRTF_FORMAT_VERSION;
  header[HrtfHeader.rateHz] = rateHz;
  header[HrtfHeader.directionCount] = sphere.length;
  header[HrtfHeader.responseFrames] = responseFrames;
  header[HrtfHeader.decoderFrames] = decoderFrames;
  return new Uint8Array(Float32Array.from(header.concat(responses, decoder)).buffer);
}

export async function packSofa(path: string): Promise<PackedHrtf> {
  const { rateHz, measurements } = await readSofa(path);
  const notes: string[] = [];
  const used = selectSphere(path, measurements, (note) => notes.push(note));
  if (rateHz < FULL_RANGE_RATE_HZ) notes.push(`With this set, headphones play nothing above ${rateHz / 2} Hz.`);
  const { sphere, filledShare } = fillGaps(used.map((measurement) => cuesOf(measurement, rateHz)));
  const packedRateHz = workingRateHz(rateHz);
  const bytes = pack(equalise(sphere, packedRateHz), packedRateHz);
  return { bytes, rateHz, usedDirections: used.length, filledShare, notes };
}
