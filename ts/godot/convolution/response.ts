// The type of an impulse response, and the checks that one must pass. It does not use Godot.
import type { ConvolutionFunctions } from "../../bindings/convolution-functions.ts";

/** Chosen by hand. A longer response costs memory and time on the audio thread. */
export const MAX_SECONDS = 10;
/** This and the next two are chosen by hand, well outside real recordings, to refuse damaged files. */
const MIN_RATE_HZ = 1000;
const MAX_RATE_HZ = 768000;
const MAX_AMPLITUDE = 1e6;

export type ImpulseResponse = {
  left: Float32Array;
  /** Empty for a mono response. */
  right: Float32Array;
  rateHz: number;
};

export const NO_RESPONSE: ImpulseResponse = { left: new Float32Array(0), right: new Float32Array(0), rateHz: 48000 };

/** Its message says what is wrong with "it", and the cure. */
export class BadResponse extends Error {}

export interface Shape {
  channels: number;
  frames: number;
  rateHz: number;
}

/** Interleaved samples. */
export interface Packing extends Shape {
  bytes: Uint8Array;
  sampleBytes: number;
  /** A `SampleKind`. */
  kind: number;
  isBigEndian?: boolean;
}

export function checkShape({ channels, frames, rateHz }: Shape): void {
  if (channels !== 1 && channels !== 2) throw new BadResponse(`it has ${channels} channels. Make it mono or stereo`);
  if (!(rateHz >= MIN_RATE_HZ && rateHz <= MAX_RATE_HZ))
    throw new BadResponse(`its rate is ${rateHz} Hz, which is not between ${MIN_RATE_HZ} and ${MAX_RATE_HZ}`);
  if (!(frames > 0)) throw new BadResponse("it holds no samples");
  if (frames > MAX_SECONDS * rateHz) {
    const seconds = Math.ceil((1000 * frames) / rateHz) / 1000;
    throw new BadResponse(`it lasts ${seconds} s. Cut it to ${MAX_SECONDS} s`);
  }
}

export function checked(functions: ConvolutionFunctions, response: ImpulseResponse): ImpulseResponse {
  const { left, right, rateHz } = response;
  checkShape({ channels: right.length > 0 ? 2 : 1, frames: left.length, rateHz });
  if (right.length > 0 && right.length !== left.length)
    throw new BadResponse(`it has ${left.length} samples on the left and ${right.length} on the right`);
  for (const samples of [left, right]) {
    const index = functions.findInvalidSample(samples, MAX_AMPLITUDE);
    if (index >= 0) throw new BadResponse(`its sample ${index} is ${samples[index]}`);
  }
  return response;
}

export function unpack(functions: ConvolutionFunctions, packing: Packing): ImpulseResponse {
  checkShape(packing);
  const { bytes, channels, frames, rateHz, sampleBytes, kind, isBigEndian = false } = packing;
  const [left, right] = [0, 1].map((channel) => {
    const samples = new Float32Array(channel < channels ? frames : 0);
    const own = bytes.subarray(channel * sampleBytes);
    functions.decodeSamples(own, samples, channels * sampleBytes, sampleBytes, kind, Number(isBigEndian));
    return samples;
  });
  return checked(functions, { left, right, rateHz });
}
