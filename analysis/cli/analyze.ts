import { Command, Option } from "commander";
import { UserError } from "../../tools/user-error.ts";
import { analyze, FIGURES } from "../analyzer/analyze.ts";
import { ENGINE_BANDS, OCTAVE_BANDS } from "../analyzer/bands.ts";
import { formatNumber } from "../report/summary.ts";
import { textTable } from "../report/text.ts";
import { readWav } from "../signal/wav.ts";
import { JSON_HELP, numberWhere, printJson } from "./options.ts";

const BAND_SETS = { octaves: OCTAVE_BANDS, engine: ENGINE_BANDS };

function analyzeFile(file: string, flags: { channel?: number; bands: keyof typeof BAND_SETS; json?: boolean }): void {
  const audio = readWav(file);
  if (flags.channel !== undefined) {
    if (flags.channel >= audio.channels.length) {
      throw new UserError(`${file} has no channel ${flags.channel}: its last is ${audio.channels.length - 1}.`);
    }
    audio.channels = [audio.channels[flags.channel]];
  }
  const analysis = analyze(audio, BAND_SETS[flags.bands]);
  if (flags.json) {
    printJson(analysis);
    return;
  }
  const rows = FIGURES.map((figure) => [figure, ...analysis[figure].map((value) => formatNumber(value))]);
  console.log(textTable([["Hz", ...analysis.bands_hz.map(String)], ...rows]));
}

export function analyzeCommand(): Command {
  const channel = numberWhere((index) => Number.isInteger(index) && index >= 0, "Give a whole number, from 0.");
  return new Command("analyze")
    .description("measure decay times and clarity in an impulse response")
    .argument("<file.wav>", "the impulse response")
    .option("--channel <n>", "use one channel, from 0 (default: the energy of all)", channel)
    .addOption(
      new Option("--bands <set>", "octaves, or the engine's three").choices(Object.keys(BAND_SETS)).default("octaves"),
    )
    .option("--json", JSON_HELP)
    .action(analyzeFile);
}
