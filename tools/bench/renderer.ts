// The cost of a full source beside OpenAL Soft's HRTF voice.
import { join } from "node:path";
import { buildBinary, cxxUnits } from "../build/compiler.ts";
import { buildHrtf } from "../build/hrtf.ts";
import { generateLayoutHeader } from "../build/layout-header.ts";
import { buildDir } from "../paths.ts";
import { progress, runChecked } from "../process.ts";
import { ensureOpenAl } from "./openal.ts";
import { quantile } from "./quantile.ts";

export interface RendererCost {
  sources: number;
  /** Microseconds of the audio thread for one source and one block, shared costs included: medians of the rounds. */
  earshotUs: number;
  openAlStillUs: number;
  openAlMovingUs: number;
  /** Against the still voice: the median of the rounds' own ratios, and their first and third quartile. */
  ratio: number;
  ratioQuartiles: [number, number];
  ratioToMoving: number;
  instructionSet: "avx2" | "baseline";
  openAlVersion: string;
}

type Round = Pick<RendererCost, "earshotUs" | "openAlStillUs" | "openAlMovingUs">;

interface Timings {
  avx2: boolean;
  openAlVersion: string;
  rounds: Round[];
}

async function buildProgram(): Promise<string> {
  await ensureOpenAl();
  generateLayoutHeader();
  const units = await cxxUnits(["extension/common", "extension/dsp", "extension/bench"]);
  return buildBinary(join(buildDir, "bench"), units, ["-lopenal"]);
}

export async function timeRenderer(sourceCounts: number[], roundCount: number): Promise<RendererCost[]> {
  const program = await buildProgram();
  const hrtfFile = await buildHrtf();
  const costs: RendererCost[] = [];
  for (const sources of sourceCounts) {
    progress(`Timing ${sources} sources`);
    const printed = await runChecked(program, [hrtfFile, `${sources}`, `${roundCount}`]);
    const { avx2, openAlVersion, rounds }: Timings = JSON.parse(printed);
    const perSource = (engine: keyof Round) => rounds.map((round) => round[engine] / sources);
    const ratiosTo = (engine: keyof Round) => rounds.map((round) => round.earshotUs / round[engine]);
    const ratios = ratiosTo("openAlStillUs");
    costs.push({
      sources,
      earshotUs: quantile(perSource("earshotUs"), 0.5),
      openAlStillUs: quantile(perSource("openAlStillUs"), 0.5),
      openAlMovingUs: quantile(perSource("openAlMovingUs"), 0.5),
      ratio: quantile(ratios, 0.5),
      ratioQuartiles: [quantile(ratios, 0.25), quantile(ratios, 0.75)],
      ratioToMoving: quantile(ratiosTo("openAlMovingUs"), 0.5),
      instructionSet: avx2 ? "avx2" : "baseline",
      openAlVersion,
    });
  }
  return costs;
}
