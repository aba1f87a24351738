// `npm run tour`: records a scripted walk through the demo, and fails on any error, clipping or silent stop.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { textTable } from "../analysis/report/table.ts";
import { encodeWav } from "../analysis/signal/wav.ts";
import { runProgram } from "../cli/run.ts";
import { folderUntilExit } from "../support/folders.ts";
import { complaintsIn } from "../support/godot/run.ts";
import { root } from "../support/paths.ts";
import { progress } from "../support/progress.ts";
import { UserError } from "../support/user-error.ts";
import { checkOutputs, writeOutput } from "../support/write-output.ts";
import { prepareDemo } from "./demo/prepare.ts";
import { judgeTour, STOP_LINE, type Stop } from "./tour/judge.ts";
import { fileNameOf, writeScreenshots, writeVideo } from "./tour/pictures.ts";
import { recordTour } from "./tour/record.ts";

interface Flags {
  size: { width: number; height: number };
  fps: number;
  picture: boolean;
  only?: string;
}

/** Movie Maker needs a whole number of audio frames in each picture. */
const FRAME_RATES = [10, 12, 15, 20, 24, 25, 30, 40, 48, 50, 60];
const DEFAULT_SIZE = "480x270";

function parseSize(text: string): Flags["size"] {
  const [width, height] = /^(\d+)x(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if ([width, height].every((side) => side >= 64 && side <= 4096 && side % 2 === 0)) return { width, height };
  throw new InvalidArgumentError("Give two even numbers from 64 to 4096, such as 1280x720.");
}

function parseFrameRate(text: string): number {
  if (FRAME_RATES.includes(Number(text))) return Number(text);
  throw new InvalidArgumentError(`Choose from ${FRAME_RATES.join(", ")}.`);
}

/** Prints each stop and each new error or warning as it comes, since the whole takes minutes. */
function progressReporter(): (text: string) => void {
  const told = new Set<string>();
  return (text) => {
    const stops = text.split("\n").flatMap((line) => STOP_LINE.exec(line)?.[1] ?? []);
    for (const news of [...stops.map((name) => `Stop: ${name}`), ...complaintsIn(text)]) {
      if (!told.has(news)) progress(news);
      told.add(news);
    }
  };
}

function stopsTable(stops: Stop[]): string {
  const figure = (value: number) => (Number.isFinite(value) ? value.toFixed(1) : "none");
  const rows = stops.map((stop) => [
    stop.name,
    ...[stop.fromSeconds, stop.untilSeconds, stop.levelDb, stop.peakDb].map(figure),
  ]);
  return textTable([["Stop", "From, s", "Until, s", "Level, dBFS", "Peak, dBFS"], ...rows]);
}

async function recordInto(outDir: string, { size, fps, picture, only }: Flags): Promise<string[]> {
  const folder = folderUntilExit("frames");
  progress(`Recording the tour${picture ? ` at ${size.width}x${size.height}` : ""}, ${fps} frames a second`);
  const options = {
    framesPerSecond: fps,
    only,
    onOutput: progressReporter(),
    picture: picture ? { ...size, folder } : undefined,
  };
  const movie = await recordTour(options).catch((error) => {
    if (error instanceof UserError) return error;
    throw error;
  });
  if (movie instanceof UserError) return [movie.message];

  const { stops, faults } = judgeTour(movie);
  // A single stop has files of its own, and leaves the whole tour's alone.
  const base = join(outDir, only ? `tour-${fileNameOf(only)}` : "tour");
  writeOutput(`${base}.wav`, encodeWav(movie.audio));
  writeOutput(`${base}.log`, movie.log);
  rmSync(`${base}.mp4`, { force: true });
  console.log(stopsTable(stops));
  if (picture) {
    writeScreenshots(folder, fps, stops, outDir);
    await writeVideo(folder, fps, `${base}.wav`, `${base}.mp4`);
  }
  progress(`The recording and Godot's log are in ${outDir}`);
  return faults;
}

async function tour(flags: Flags): Promise<void> {
  const outDir = join(root, "out", "tour");
  checkOutputs({ "the tour": join(outDir, "tour.wav") });
  await prepareDemo();
  const faults = await recordInto(outDir, flags);
  console.log(faults.length > 0 ? ["The tour failed:", ...faults].join("\n- ") : "The tour passed.");
  process.exitCode = Number(faults.length > 0);
}

await runProgram(
  new Command("npm run tour --")
    .description("record a scripted walk through the demo into out/tour, and check it")
    .addOption(
      new Option("--size <WxH>", "of the picture").argParser(parseSize).default(parseSize(DEFAULT_SIZE), DEFAULT_SIZE),
    )
    .option("--fps <rate>", "frames a second", parseFrameRate, 10)
    .option("--only <stop>", "play one stop")
    .option("--no-picture", "record only the sound, which is much faster")
    .action(tour),
);
