// This folder runs in QuickJS, inside the program of extension/self_test.
import type { Kernels } from "../../ts/acoustics/kernels.ts";
import type { Convolution, ConvolutionFunctions } from "../../ts/bindings/convolution-functions.ts";

interface Native extends Kernels, ConvolutionFunctions {
  print(line: string): void;
  hrtf(): Uint8Array;
  instructionSet(): number;
  halveUnderFlush(value: number): number;
  parseEmbeddedScripts(): void;
  startLibrary?(): string;
  collectGarbage(): void;

  createRenderer(rateHz: number, hrtf: Uint8Array): object;
  latencyFrames(renderer: object): number;
  openBus(renderer: object, bus: number): void;
  setListener(renderer: object, axes: Float32Array, mode: number, protection: number): void;
  play(renderer: object, clip: Float32Array, table: Float64Array, bus: number, volume: number, delay: number): object;
  renderBlock(renderer: object): void;
  readOutput(renderer: object, bus: number, block: Float32Array, pair: number): void;
  liveClips(): number;

  createConvolution(): Convolution;
  openInstance(convolution: Convolution, speakerPairs: number): object;
  processBlock(instance: object, input: Float32Array, output: Float32Array): void;
}

export const { native } = globalThis as unknown as { native: Native };
export const RATE_HZ = 48000;

const counts = { passed: 0, failed: 0 };

export function check(name: string, body: () => void): void {
  try {
    body();
    counts.passed++;
    native.print(`ok      ${name}`);
  } catch (error) {
    counts.failed++;
    native.print(`FAILED  ${name}: ${error}`);
  }
}

export function finish(): void {
  native.print(
    `${counts.passed} passed, ${counts.failed} failed, with ${["baseline", "avx2", "avx512"][native.instructionSet()]}`,
  );
  if (counts.failed > 0) throw new Error("the self-test failed");
}

export function expectEqual(found: unknown, expected: unknown): void {
  const [first, second] = [found, expected].map((value) => JSON.stringify(value));
  if (first !== second) throw new Error(`found ${first}, not ${second}`);
}

export function expectWithin(found: number, expected: number, bound: number, what: string): void {
  if (!(Math.abs(found - expected) <= bound)) throw new Error(`${what} is ${found}, not ${expected} ± ${bound}`);
}

export function thrownBy(body: () => unknown): string {
  try {
    body();
    return "nothing";
  } catch (error) {
    return String(error);
  }
}

export const decibels = (energy: number) => 10 * Math.log10(energy);
