import { seededRandom } from "../../analysis/signal/random.ts";
import { BLOCK_FRAMES } from "../../ts/shared/constants.ts";
import { check, expectWithin, native, RATE_HZ } from "./harness.ts";

/** Long enough for both sizes of partition. */
const RESPONSE_FRAMES = 60_000;
const BLOCKS = 140;

export function checkConvolution(): void {
  check("a convolution equals the direct sum", () => {
    const random = seededRandom(2);
    const noise = (length: number) => Float32Array.from({ length }, () => random() - 0.5);
    const responses = [noise(RESPONSE_FRAMES), noise(RESPONSE_FRAMES)];
    const effect = native.createConvolution();
    native.setConvolutionLevels(effect, 0, 1);
    native.updateConvolution(effect, 1, 0);
    native.setConvolutionResponse(effect, responses[0], responses[1], RATE_HZ, RATE_HZ);
    const instance = native.openInstance(effect, 1);

    const input = noise(2 * BLOCK_FRAMES * BLOCKS);
    const output = new Float32Array(input.length);
    for (let at = 0; at < input.length; at += 2 * BLOCK_FRAMES)
      native.processBlock(instance, input.subarray(at), output.subarray(at));
    for (let at = 0; at < output.length; at += 5003) {
      const response = responses[at % 2];
      let direct = 0;
      for (let lag = Math.min(at >> 1, RESPONSE_FRAMES - 1); lag >= 0; lag--)
        direct += response[lag] * input[at - 2 * lag];
      // The output's RMS is 20, so this is 100 dB down.
      expectWithin(output[at], direct, 2e-4, `sample ${at}`);
    }
  });
}
