import { Command, Option } from "commander";
import { progress } from "../../tools/process.ts";
import { ENGINE_BAND_NAMES } from "../analyzer/bands.ts";
import { measureEchogram } from "../compare/measure.ts";
import { BIN_SECONDS } from "../reference/detector.ts";
import { withArrivals } from "../reference/echogram.ts";
import { impulseResponse } from "../reference/impulse-response.ts";
import { type Echogram, traceReference } from "../reference/reference.ts";
import { arrivalsJson, convergenceJson } from "../report/json.ts";
import { describeReference } from "../report/summary.ts";
import { peakAmplitude, scaleAudio } from "../signal/audio.ts";
import { convolve } from "../signal/fft.ts";
import { encodeWav, readWav } from "../signal/wav.ts";
import { checkWritable, writeOutput } from "../write-output.ts";
import { loadOnePair, type ScenarioFlags, withScenarioFlags } from "./options.ts";
import { printPair } from "./pair-result.ts";

function echogramCsv({ reflected, arrivals }: Echogram): string {
  const bands = reflected.map((bins, band) => withArrivals(bins, arrivals, band));
  const rows = Array.from({ length: Math.max(...bands.map((bins) => bins.length)) }, (_, bin) => [
    (bin * BIN_SECONDS).toFixed(3),
    ...bands.map((bins) => (bins[bin] ?? 0).toExponential(4)),
  ]);
  return [["time_s", ...ENGINE_BAND_NAMES], ...rows].map((row) => `${row.join(",")}\n`).join("");
}

async function reference(file: string, flags: ScenarioFlags & { dry?: string; echogram?: string }): Promise<void> {
  const scenario = loadOnePair(file, flags);
  const dry = flags.dry === undefined ? undefined : readWav(flags.dry);
  checkWritable(flags.out);
  const traced = await traceReference(scenario);
  progress(describeReference(traced));
  const [echogram] = traced.echograms;
  let audio = impulseResponse(echogram, dry?.rateHz ?? flags.rate);
  if (dry) {
    audio = convolve(dry, audio);
    audio = scaleAudio(audio, 1 / Math.max(1, peakAmplitude(audio)));
  }
  writeOutput(flags.out, encodeWav(audio));
  if (flags.echogram !== undefined) writeOutput(flags.echogram, echogramCsv(echogram));
  printPair(scenario, measureEchogram(echogram), flags, { ...arrivalsJson(echogram), ...convergenceJson(traced) });
}

export function referenceCommand(): Command {
  return withScenarioFlags(new Command("reference"), "the first")
    .description("trace one pair's impulse response with the reference tracer")
    .argument("<scenario>", "a scenario file")
    .option("--out <file>", "the WAV to write", "out/reference.wav")
    .addOption(new Option("--dry <file>", "write this WAV as the receiver hears it, at its own rate").conflicts("rate"))
    .option("--echogram <file>", "also write the energy per millisecond and band, as CSV")
    .action(reference);
}
