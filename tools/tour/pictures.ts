// What is kept of a tour's frames.
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findOnPath, runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import type { Stop } from "./judge.ts";

export const fileNameOf = (stop: string) => stop.replace(/[^\w-]/g, "_");

/** Of the middle of each stop. */
export function writeScreenshots(framesDir: string, framesPerSecond: number, stops: Stop[], outDir: string): void {
  const frames = readdirSync(framesDir)
    .filter((file) => file.endsWith(".png"))
    .sort();
  for (const { name, fromSeconds, untilSeconds } of stops) {
    const frame = frames[Math.floor((framesPerSecond * (fromSeconds + untilSeconds)) / 2)];
    if (frame) copyFileSync(join(framesDir, frame), join(outDir, `${fileNameOf(name)}.png`));
  }
}

export async function writeVideo(
  framesDir: string,
  framesPerSecond: number,
  wav: string,
  video: string,
): Promise<void> {
  if (!findOnPath("ffmpeg")) return progress("No video, since ffmpeg is not on the PATH");
  progress("Encoding the video");
  const inputs = ["-framerate", `${framesPerSecond}`, "-i", join(framesDir, "movie%08d.png"), "-i", wav];
  await runChecked("ffmpeg", ["-y", "-loglevel", "error", ...inputs, "-pix_fmt", "yuv420p", "-b:a", "256k", video]);
}
