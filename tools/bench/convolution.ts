// What a convolution costs the audio thread: block by block on its own, and in Godot beside the stock reverb.

import { mean } from "../../analysis/signal/series.ts";
import { buildAddon, buildTarget } from "../../support/build/cmake.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import { BLOCK_FRAMES } from "../../ts/shared/constants.ts";
import type { Figure } from "./figure.ts";
import { medianOf, quantile } from "./quantile.ts";

const BLOCK_US = (BLOCK_FRAMES / 48000) * 1e6;
/** Every schedule of work repeats within this many blocks. */
const CYCLE_BLOCKS = 64;
const CYCLES = 41;

async function timeBlocks(): Promise<Figure[]> {
  const program = await buildTarget("bench-convolution");
  const time = async (seconds: number, rateHz: number, blocks: number) =>
    JSON.parse(await runChecked(program, [seconds, rateHz, blocks].map(String))) as {
      prepareUs: number;
      blocksUs: number[];
    };
  const figures: Figure[] = [];
  for (const seconds of [0.1, 1, 3, 10]) {
    const { blocksUs } = await time(seconds, 48000, CYCLES * CYCLE_BLOCKS);
    // The median at each place in the cycle leaves the schedule's own peaks, and drops the machine's.
    const cycleUs = Array.from({ length: CYCLE_BLOCKS }, (_, place) =>
      quantile(
        blocksUs.filter((_us, block) => block % CYCLE_BLOCKS === place),
        0.5,
      ),
    );
    const name = `A stereo response of ${seconds} s`;
    figures.push(
      { name, unit: "µs a block", value: mean(blocksUs), atMost: Math.round(0.05 * BLOCK_US) },
      { name: "  Its 99th percentile", unit: "µs", value: quantile(blocksUs, 0.99) },
      { name: "  Its heaviest block", unit: "× the mean", value: Math.max(...cycleUs) / mean(cycleUs), atMost: 1.5 },
    );
  }
  for (const rateHz of [48000, 44100, 96000])
    figures.push({
      name: `Preparing 10 s of stereo from ${rateHz} Hz`,
      unit: "ms",
      value: (await time(10, rateHz, 0)).prepareUs / 1000,
    });
  return figures;
}

async function timeInGodot(): Promise<Figure[]> {
  const settings = { "audio/driver/mix_rate": 48000 };
  const rounds: Record<string, number>[] = (await runScript("benchmarks/convolution_cost", { settings })).reports
    .rounds;
  return [
    { name: "In Godot, AudioEffectReverb", unit: "µs a block", value: medianOf(rounds, (it) => it.reverb - it.none) },
    ...["1 s", "10 s"].map((length) => ({
      name: `In Godot, a stereo response of ${length}`,
      unit: "× the reverb",
      value: medianOf(rounds, (it) => (it[length] - it.none) / (it.reverb - it.none)),
    })),
  ];
}

export async function timeConvolution(): Promise<Figure[]> {
  await buildAddon();
  progress("Timing the convolution");
  return [...(await timeBlocks()), ...(await timeInGodot())];
}
