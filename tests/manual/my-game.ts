// The game that the samples speak of, with the files that they name.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { encodeWav } from "../../analysis/signal/wav.ts";
import { ensureAddon } from "../../support/build/ensure-addon.ts";
import { importProject, prepareProject } from "../../support/godot/run.ts";
import { root } from "../../support/paths.ts";
import { runChecked } from "../../support/process.ts";
import { ensurePrograms } from "../../support/setup/system-packages.ts";
import { writeOutput } from "../../support/write-output.ts";
import { seededRandom } from "../../ts/events/random.ts";
import { samplesOf } from "./pages.ts";

const RATE_HZ = 44100;
const RECORDINGS = [
  ...["shot.wav", "cathedral.wav", "hall.wav", "rain_loop.ogg"],
  ...[
    ...["crack1.wav", "crack2.wav", "crack3.wav", "body.wav", "valley.wav"],
    ...["step1.wav", "step2.wav", "creak.wav", "pad.ogg", "drums.ogg"],
  ].map((name) => `sounds/${name}`),
];
/** The pages whose first JSON block the reader is told to save. */
const BANKS = {
  "sounds/guns.json": "docs/guides/events.md",
  "sounds/music.json": "docs/guides/music-and-volume.md",
};

/** A WAV file of noise that falls by 60 dB in its half second. */
export function shotWav(channelCount = 1): Uint8Array {
  const random = seededRandom(1);
  const length = RATE_HZ / 2;
  const noise = () => Float32Array.from({ length }, (_, frame) => (random() - 0.5) * 10 ** ((-3 * frame) / length));
  return encodeWav({ rateHz: RATE_HZ, channels: Array.from({ length: channelCount }, noise) }, "16");
}

async function writeRecording(file: string): Promise<void> {
  const wav = file.replace(/\.ogg$/, ".wav");
  writeOutput(wav, shotWav());
  if (wav === file) return;
  await runChecked("oggenc", ["--quiet", wav]);
  rmSync(wav);
}

export async function createGame(project: string): Promise<void> {
  await ensureAddon();
  await ensurePrograms("oggenc");
  cpSync(join(root, "tests/manual/project"), project, { recursive: true });
  prepareProject(project);
  for (const name of RECORDINGS) await writeRecording(join(project, name));
  for (const [file, page] of Object.entries(BANKS))
    writeOutput(join(project, file), samplesOf(page).find(({ kind }) => kind === "json")?.code ?? "");
  await importProject(project);
}
