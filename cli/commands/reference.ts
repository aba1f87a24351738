import { Command, Option } from "commander";
import { ENGINE_BAND_NAMES } from "../../analysis/metrics/bands.ts";
import { BIN_SECONDS, withArrivals } from "../../analysis/reference/echogram.ts";
import { finestResponse, impulseResponse } from "../../analysis/reference/impulse-response.ts";
import { type Echogram, traceReference } from "../../analysis/reference/reference.ts";
import { arrivalsJson, confidenceJson, convergenceJson } from "../../analysis/report/json.ts";
import { describeReference } from "../../analysis/report/summary.ts";
import type { Scenario } from "../../analysis/scenario/scenario.ts";
import { peakAmplitude, scaleAudio } from "../../analysis/signal/audio.ts";
import { convolve } from "../../analysis/signal/fft.ts";
import { encodeWav, readWav } from "../../analysis/signal/wav.ts";
import { measureEchogram } from "../../analysis/validation/measure.ts";
import { progress } from "../../support/progress.ts";
import { checkOutputs, DEFAULT_WAVS, writeOutput } from "../../support/write-output.ts";
import { BAND_CENTRES_HZ } from "../../ts/shared/materials.ts";
import { loadOnePair, printPair } from "../one-pair.ts";
import { raysOption, type ScenarioFlags, withScenarioFlags } from "../options.ts";

function echogramCsv({ reflected, arrivals }: Echogram): string {
  const bands = reflected.map((bins, band) => withArrivals(bins, arrivals, band));
  const rows = Array.from({ length: Math.max(...bands.map((bins) => bins.length)) }, (_, bin) => [
    (bin * BIN_SECONDS).toFixed(3),
    ...bands.map((bins) => (bins[bin] ?? 0).toExponential(4)),
  ]);
  return [["time_s", ...ENGINE_BAND_NAMES], ...rows].map((row) => `${row.join(",")}\n`).join("");
}

interface Flags extends ScenarioFlags {
  dry?: string;
  echogram?: string;
  rays?: number;
  bands: "file" | "engine";
}

/** The air takes far more of this octave than of the one below, where tables of materials often end. */
const TOP_OCTAVE_HZ = 8000;

function bandsOfResponse({ bandsHz }: Scenario, { bands }: Flags): number[] | undefined {
  if (!bandsHz || bands === "engine") return undefined;
  return Math.max(...bandsHz) < TOP_OCTAVE_HZ / Math.SQRT2 ? [...bandsHz, TOP_OCTAVE_HZ] : bandsHz;
}

async function reference(file: string, flags: Flags): Promise<void> {
  const scenario = await loadOnePair(file, flags);
  const dry = flags.dry === undefined ? undefined : readWav(flags.dry);
  checkOutputs({ "--out": flags.out, "--echogram": flags.echogram });
  const traced = await traceReference(scenario, {
    rayCount: flags.rays,
    bandsHz: flags.bands === "engine" ? BAND_CENTRES_HZ : undefined,
  });
  progress(describeReference(traced));
  const [echogram] = traced.echograms;
  const bandsHz = bandsOfResponse(scenario, flags);
  const rateHz = dry?.rateHz ?? flags.rate;
  const own = bandsHz && (await traceReference(scenario, { rayCount: flags.rays, bandsHz }));
  let audio = own ? impulseResponse(own.echograms[0], rateHz, 0, bandsHz) : finestResponse(echogram, rateHz);
  if (dry) {
    audio = convolve(dry, audio);
    audio = scaleAudio(audio, 1 / Math.max(1, peakAmplitude(audio)));
  }
  writeOutput(flags.out, encodeWav(audio));
  if (flags.echogram !== undefined) writeOutput(flags.echogram, echogramCsv(echogram));
  const moreJson = { ...confidenceJson([echogram]), ...arrivalsJson(echogram), ...convergenceJson(traced) };
  printPair(scenario, measureEchogram(echogram), flags, moreJson, [echogram]);
}

export function referenceCommand(): Command {
  return withScenarioFlags(new Command("reference"), "the first")
    .description("trace one pair's impulse response with the reference tracer")
    .argument("<scenario>", "a scenario file")
    .option("--out <file>", "the WAV to write", DEFAULT_WAVS.reference)
    .addOption(new Option("--dry <file>", "write this WAV as the receiver hears it, at its own rate").conflicts("rate"))
    .option("--echogram <file>", "also write the energy per millisecond and band, as CSV")
    .addOption(raysOption())
    .addOption(
      new Option(
        "--bands <set>",
        "file: trace octaves, and the WAV in the file's bands_hz if it has any. engine: low, mid and high",
      )
        .choices(["file", "engine"])
        .default("file"),
    )
    .action(reference);
}
