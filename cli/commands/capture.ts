import { Command, Option } from "commander";
import { captureAtAnyLevel } from "../../analysis/capture/capture.ts";
import { Surfaces } from "../../analysis/reference/surfaces.ts";
import { traceGeometryOf } from "../../analysis/reference/trace-input.ts";
import { TAKES, type TakeName } from "../../analysis/scenario/scenario.ts";
import { encodeWav } from "../../analysis/signal/wav.ts";
import { takeOptions } from "../../analysis/validation/compare.ts";
import { measureCapture } from "../../analysis/validation/measure.ts";
import { checkOutputs, DEFAULT_WAVS, writeOutput } from "../../support/write-output.ts";
import { loadOnePair, printPair } from "../one-pair.ts";
import { type ScenarioFlags, timeoutOption, withScenarioFlags } from "../options.ts";
import { prepareTakes } from "../prepare.ts";

async function capture(file: string, flags: ScenarioFlags & { take: TakeName; timeout?: number }): Promise<void> {
  const scenario = await loadOnePair(file, flags);
  checkOutputs({ "--out": flags.out });
  await prepareTakes([flags.take]);
  const options = { ...takeOptions(flags.take), rateHz: flags.rate, timeoutSeconds: flags.timeout };
  const [pair] = await captureAtAnyLevel(scenario, options);
  writeOutput(flags.out, encodeWav(pair.response));
  const directIsClear = flags.take === "stock" || new Surfaces(traceGeometryOf(scenario)).hasLineOfSight(pair);
  printPair(scenario, measureCapture(pair, directIsClear), flags, { take: flags.take });
}

export function captureCommand(): Command {
  return withScenarioFlags(new Command("capture"), "the first")
    .description("record one pair's impulse response in Godot")
    .argument("<scenario>", "a scenario file")
    .option("--out <file>", "the WAV to write", DEFAULT_WAVS.capture)
    .addOption(
      new Option("--take <name>", "Earshot's output mode, or Godot's own player").choices(TAKES).default("omni"),
    )
    .addOption(timeoutOption())
    .action(capture);
}
