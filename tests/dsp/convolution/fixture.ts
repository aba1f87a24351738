// The fixture of the convolution's tests: an effect on a bus that is mixed by hand, and the sums it must equal.
import type { Audio } from "../../../analysis/signal/audio.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyToDb } from "../../../analysis/signal/series.ts";
import { loadNodeModule } from "../../../support/build/cmake.ts";
import type { Convolution, ConvolutionFunctions } from "../../../ts/bindings/convolution-functions.ts";
import { BLOCK_FRAMES } from "../../../ts/shared/constants.ts";

export const RATE_HZ = 48000;
export const NONE = new Float32Array(0);

export type EffectInstance = object;

interface Native extends ConvolutionFunctions {
  createConvolution(): Convolution;
  openInstance(convolution: Convolution, speakerPairs: number): EffectInstance;
  closeInstance(instance: EffectInstance): void;
  processBlock(instance: EffectInstance, input: Float32Array, output: Float32Array): void;
}

export const native = await loadNodeModule<Native>("convolution");

export function noise(frames: number, seed: number): Float32Array {
  const random = seededRandom(seed);
  return Float32Array.from({ length: frames }, () => 2 * random() - 1);
}

export function stereoNoise(blocks: number, seed: number): Float32Array[] {
  return [seed, seed + 1000].map((own) => noise(blocks * BLOCK_FRAMES, own));
}

export function padded(samples: ArrayLike<number>, blocks: number): Float32Array {
  const result = new Float32Array(blocks * BLOCK_FRAMES);
  result.set(samples);
  return result;
}

export class Bus {
  readonly effect = native.createConvolution();
  instance: EffectInstance;

  constructor(
    response?: Float32Array[],
    readonly rateHz = RATE_HZ,
  ) {
    native.setConvolutionLevels(this.effect, 0, 1);
    this.update();
    if (response) this.load(response);
    this.instance = native.openInstance(this.effect, 1);
  }

  load([left, right = NONE]: Float32Array[], rateHz = this.rateHz): void {
    native.setConvolutionResponse(this.effect, left, right, rateHz, this.rateHz);
  }

  update(elapsedSeconds = 0): void {
    native.updateConvolution(this.effect, 1, elapsedSeconds);
  }

  /** One channel feeds both. */
  mix([left, right = left]: Float32Array[], beforeBlock?: (block: number) => void, instance?: EffectInstance): Audio {
    const channels = [left, right].map(() => new Float32Array(left.length));
    const [input, output] = [0, 1].map(() => new Float32Array(2 * BLOCK_FRAMES));
    for (let first = 0; first < left.length; first += BLOCK_FRAMES) {
      beforeBlock?.(first / BLOCK_FRAMES);
      for (let i = 0; i < BLOCK_FRAMES; i++) [input[2 * i], input[2 * i + 1]] = [left[first + i], right[first + i]];
      native.processBlock(instance ?? this.instance, input, output);
      for (let i = 0; i < 2 * BLOCK_FRAMES; i++) channels[i % 2][first + (i >> 1)] = output[i];
    }
    return { rateHz: this.rateHz, channels };
  }
}

/** The largest difference from the direct sum, in doubles, against that sum's RMS. It judges every `stride`th frame. */
export function errorDb(output: Float32Array, input: Float32Array, response: Float32Array, stride = 1): number {
  let [worst, energy, count] = [0, 0, 0];
  for (let frame = 0; frame < output.length; frame += stride, count++) {
    let direct = 0;
    for (let lag = Math.min(frame, response.length - 1); lag >= 0; lag--) direct += response[lag] * input[frame - lag];
    worst = Math.max(worst, (output[frame] - direct) ** 2);
    energy += direct ** 2;
  }
  return energyToDb((worst * count) / energy);
}
