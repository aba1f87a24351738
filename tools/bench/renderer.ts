// The cost of a full source beside OpenAL Soft's HRTF voice.

import { buildHrtf, buildTarget } from "../../support/build/cmake.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { USUAL_TAPS } from "../../ts/acoustics/scheduler/quality.ts";
import { BLOCK_FRAMES } from "../../ts/shared/constants.ts";
import type { Figure } from "./figure.ts";
import { ensureOpenAl } from "./openal.ts";
import { medianOf } from "./quantile.ts";

/** Microseconds of the audio thread for one block, shared costs included. */
type Round = Record<"earshotUs" | "allTapsUs" | "unlikeUs" | "openAlStillUs" | "openAlMovingUs", number>;

interface Timings {
  instructions: string;
  openAlVersion: string;
  rounds: Round[];
}

const INSTRUCTION_SETS = ["baseline", "avx2", "avx512"];
const BLOCK_US = (1e6 * BLOCK_FRAMES) / 48000;
/** In still voices, by the number of sources. */
const TARGETS: Record<number, { widest: number; baseline?: number }> = {
  64: { widest: 1.3, baseline: 2.5 },
  256: { widest: 0.8 },
};

export async function timeRenderer(sourceCounts: number[], roundCount: number): Promise<Figure[]> {
  await ensureOpenAl();
  const program = await buildTarget("bench-renderer");
  const hrtfFile = await buildHrtf();
  const time = async (sources: number, env = {}): Promise<Timings> =>
    JSON.parse(await runChecked(program, [hrtfFile, `${sources}`, `${roundCount}`, `${USUAL_TAPS}`], { env }));
  const unit = "× a still voice";
  const costOf = (sources: number, { instructions, rounds }: Timings): Figure => ({
    name: `${sources} full sources, ${instructions}`,
    unit,
    value: medianOf(rounds, (it) => it.earshotUs / it.openAlStillUs),
    atMost: TARGETS[sources]?.[instructions === "baseline" ? "baseline" : "widest"],
  });
  const figures: Figure[] = [];
  for (const sources of sourceCounts) {
    progress(`Timing ${sources} sources`);
    const timings = await time(sources);
    const { instructions, openAlVersion, rounds } = timings;
    if (sources === 1) {
      const value = medianOf(rounds, (it) => (100 * it.earshotUs) / BLOCK_US);
      figures.push({ name: `One source alone, ${instructions}`, unit: "% of a core", value, atMost: 1.5 });
      continue;
    }
    figures.push(
      {
        name: `${sources} still voices of OpenAL ${openAlVersion}`,
        unit: "µs a source and block",
        value: medianOf(rounds, (it) => it.openAlStillUs) / sources,
      },
      {
        name: `${sources} moving voices of the same`,
        unit,
        value: medianOf(rounds, (it) => it.openAlMovingUs / it.openAlStillUs),
      },
      costOf(sources, timings),
      {
        name: `${sources} full sources with no tap budget`,
        unit,
        value: medianOf(rounds, (it) => it.allTapsUs / it.openAlStillUs),
      },
      {
        name: `${sources} full sources whose reverbs are all unlike`,
        unit,
        value: medianOf(rounds, (it) => it.unlikeUs / it.openAlStillUs),
      },
    );
    for (const narrower of INSTRUCTION_SETS.slice(0, INSTRUCTION_SETS.indexOf(instructions)).reverse())
      figures.push(costOf(sources, await time(sources, { EARSHOT_SIMD: narrower })));
  }
  return figures;
}
