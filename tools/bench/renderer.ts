// The cost of a full source beside OpenAL Soft's HRTF voice.

import { buildHrtf, buildTarget } from "../../support/build/cmake.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { USUAL_TAPS } from "../../ts/acoustics/scheduler/quality.ts";
import type { Figure } from "./figure.ts";
import { ensureOpenAl } from "./openal.ts";
import { medianOf } from "./quantile.ts";

/** Microseconds of the audio thread for one block, shared costs included. */
type Round = Record<"earshotUs" | "allTapsUs" | "openAlStillUs" | "openAlMovingUs", number>;

interface Timings {
  instructions: string;
  openAlVersion: string;
  rounds: Round[];
}

export async function timeRenderer(sourceCounts: number[], roundCount: number): Promise<Figure[]> {
  await ensureOpenAl();
  const program = await buildTarget("bench-renderer");
  const hrtfFile = await buildHrtf();
  const figures: Figure[] = [];
  for (const sources of sourceCounts) {
    progress(`Timing ${sources} sources`);
    const printed = await runChecked(program, [hrtfFile, `${sources}`, `${roundCount}`, `${USUAL_TAPS}`]);
    const { instructions, openAlVersion, rounds }: Timings = JSON.parse(printed);
    const [each, unit] = ["µs a source and block", "× a still voice"];
    figures.push(
      {
        name: `${sources} still voices of OpenAL ${openAlVersion}`,
        unit: each,
        value: medianOf(rounds, (it) => it.openAlStillUs) / sources,
      },
      {
        name: `${sources} moving voices of the same`,
        unit,
        value: medianOf(rounds, (it) => it.openAlMovingUs / it.openAlStillUs),
      },
      {
        name: `${sources} full sources, ${instructions}`,
        unit,
        value: medianOf(rounds, (it) => it.earshotUs / it.openAlStillUs),
        atMost: 2,
      },
      {
        name: `${sources} full sources with no tap budget`,
        unit,
        value: medianOf(rounds, (it) => it.allTapsUs / it.openAlStillUs),
      },
    );
  }
  return figures;
}
