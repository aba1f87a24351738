// Writes the demo's sounds to sounds/built: those that are missing, or whose source has changed.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Audio } from "../../analysis/signal/audio.ts";
import { encodeWav } from "../../analysis/signal/wav.ts";
import { root } from "../../support/paths.ts";
import { progress } from "../../support/progress.ts";
import { writeOutput } from "../../support/write-output.ts";
import { type DemoSound, SOUNDS } from "./catalogue.ts";
import { levelled, synthesised } from "./master.ts";
import { findOwnSounds, readOwnSound } from "./own-sounds.ts";

function recipesStamp(): string {
  const folder = join(root, "tools/demo");
  const hash = createHash("sha256");
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort())
    if (file.endsWith(".ts")) hash.update(readFileSync(join(folder, file)));
  return hash.digest("hex");
}

function fileStamp(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return [file, stats?.size, stats?.mtimeMs].join();
}

/** Godot's default is a lossy codec. Its loop modes are 1 for none and 2 for forward. */
function importSettings({ loops }: DemoSound): string {
  return `[remap]

importer="wav"
type="AudioStreamWAV"

[params]

edit/loop_mode=${loops ? 2 : 1}
edit/loop_begin=0
edit/loop_end=-1
compress/mode=0
`;
}

/** Godot takes a file's last frame for the place where the loop starts again. */
function withFirstFrameLast(audio: Audio): Audio {
  const channels = audio.channels.map((channel) => {
    const longer = new Float32Array(channel.length + 1).fill(channel[0], channel.length);
    longer.set(channel);
    return longer;
  });
  return { ...audio, channels };
}

/** Returns the names of those that it wrote. */
export async function makeSounds(project: string, sounds = SOUNDS): Promise<string[]> {
  const own = findOwnSounds(
    join(project, "sounds/own"),
    sounds.flatMap(({ replaceableAs }) => replaceableAs),
  );
  const recipes = recipesStamp();
  const written: string[] = [];
  for (const sound of sounds) {
    const file = join(project, "sounds/built", `${sound.name}.wav`);
    const stampFile = join(project, "sounds/built/.stamps", sound.name);
    const replacement = sound.replaceableAs.map((name) => own.get(name)).find(Boolean);
    const stamp = `${recipes} ${replacement ? fileStamp(replacement) : ""}`;
    if ([file, `${file}.import`, stampFile].every(existsSync) && readFileSync(stampFile, "utf8") === stamp) continue;
    if (written.length === 0) progress("Making the demo's sounds");
    if (replacement) progress(`${sound.name} is ${replacement}`);
    const audio = levelled(replacement ? await readOwnSound(replacement) : synthesised(sound), sound.levelDb);
    rmSync(stampFile, { force: true });
    writeOutput(file, encodeWav(sound.loops ? withFirstFrameLast(audio) : audio, "16"));
    writeOutput(`${file}.import`, importSettings(sound));
    writeOutput(stampFile, stamp);
    written.push(sound.name);
  }
  return written;
}
