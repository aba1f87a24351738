import { Command, Option } from "commander";
import { analyzeRecording } from "../../analysis/metrics/recording.ts";
import { DEFAULT_GAP_SECONDS } from "../../analysis/metrics/shots.ts";
import { recordingCsv } from "../../analysis/report/recording/csv.ts";
import { recordingHtml } from "../../analysis/report/recording/html.ts";
import type { RecordingReport } from "../../analysis/report/recording/report.ts";
import { recordingText } from "../../analysis/report/recording/text.ts";
import { frameCount } from "../../analysis/signal/audio.ts";
import { readWavFile } from "../../analysis/signal/wav.ts";
import { UserError } from "../../support/user-error.ts";
import { checkOutputs, writeOutput } from "../../support/write-output.ts";
import { type BandFlags, chosenBands, withBandFlags } from "../band-options.ts";
import { JSON_HELP, numberWhere, printJson } from "../options.ts";

interface Flags extends BandFlags {
  channel?: number;
  single?: boolean;
  shotGap: number;
  csv?: string;
  html?: string;
  json?: boolean;
}

const UNFINISHED_NOTE = "The file's header does not give its true length, so it was read to its end.";

/** `--csv a.wav b.wav` is an easy slip, and a recording cannot be made again. */
function refuseWavNames({ csv, html }: Flags): void {
  const output = [csv, html].find((name) => name && /\.wav$/i.test(name));
  if (output) throw new UserError(`will not write a report to ${output}, a WAV file's name.`);
}

function analyzeFile(file: string, flags: Flags): void {
  const bands = chosenBands(flags);
  const wav = readWavFile(file);
  const count = wav.audio.channels.length;
  if (flags.channel !== undefined && flags.channel >= count) {
    throw new UserError(`${file} has no channel ${flags.channel}: its last is ${count - 1}.`);
  }
  refuseWavNames(flags);
  checkOutputs({ "--csv": flags.csv, "--html": flags.html });
  const indices = flags.channel === undefined ? [...wav.audio.channels.keys()] : [flags.channel];
  const audio = { ...wav.audio, channels: indices.map((index) => wav.audio.channels[index]) };
  const { analysis, curves } = analyzeRecording(audio, bands, { single: flags.single, gapSeconds: flags.shotGap });
  const report: RecordingReport = {
    file,
    duration_s: frameCount(audio) / audio.rateHz,
    channels: indices.map((index) => ({ index, name: wav.channelNames[index] })),
    ...analysis,
    notes: [...(wav.unfinished ? [UNFINISHED_NOTE] : []), ...analysis.notes],
  };
  if (flags.csv) writeOutput(flags.csv, recordingCsv(report));
  if (flags.html) writeOutput(flags.html, recordingHtml(report, audio, curves));
  if (flags.json) printJson(report);
  else console.log(recordingText(report));
}

export function analyzeCommand(): Command {
  const channel = numberWhere((index) => Number.isInteger(index) && index >= 0, "Give a whole number, from 0.");
  const gap = new Option("--shot-gap <seconds>", "what rises sooner after a shot is its echo")
    .argParser(numberWhere((seconds) => seconds >= 0.05 && Number.isFinite(seconds), "Give 0.05 seconds or more."))
    .default(DEFAULT_GAP_SECONDS);
  const command = new Command("analyze")
    .description("measure decay times, clarity and interaural cues in an impulse response or a series of shots")
    .argument("<file.wav>", "the recording")
    .option("--channel <n>", "use one channel, from 0 (default: the energy of all)", channel);
  return withBandFlags(command)
    .addOption(gap)
    .addOption(new Option("--single", "take the file for one response, whatever rises in it").conflicts("shotGap"))
    .option("--csv <file>", "also write the figures as CSV")
    .option("--html <file>", "also write a page with the tables and plots")
    .option("--json", JSON_HELP)
    .action(analyzeFile);
}
