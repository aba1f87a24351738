// The functions that extension/bindings/dsp/convolution_functions.h defines.
import type { Handle } from "../acoustics/kernels.ts";

export type Convolution = Handle<"convolution">;

export interface ConvolutionFunctions {
  /** Fills `samples` from `bytes`, which begin with the first of them. Integers come out between −1 and 1. */
  decodeSamples(
    bytes: Uint8Array,
    samples: Float32Array,
    strideBytes: number,
    sampleBytes: number,
    kind: number,
    isBigEndian: number,
  ): void;
  /** The index of the first that is NaN or beyond ±`limit`, or −1. */
  findInvalidSample(samples: Float32Array, limit: number): number;
  /** An empty `right` is the same as `left`. An empty `left` is no response. */
  setConvolutionResponse(
    convolution: Convolution,
    left: Float32Array,
    right: Float32Array,
    rateHz: number,
    mixRateHz: number,
  ): void;
  setConvolutionLevels(convolution: Convolution, dry: number, wet: number): void;
  /** Call it every frame. It allocates and frees what the audio thread may not. */
  updateConvolution(convolution: Convolution, speakerPairs: number, elapsedSeconds: number): void;
}
