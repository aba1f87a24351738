// The walks as a game plays them: in real Godot and in real time. The steps are measured in the sound itself.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ARTEFACT_STEP_SECONDS, artefactLevelsDb, EDGE_SECONDS } from "../../analysis/metrics/tone.ts";
import type { Audio } from "../../analysis/signal/audio.ts";
import { buildAddon } from "../../support/build/cmake.ts";
import { runGodot } from "../../support/godot/run.ts";
import { failureWith } from "../../support/process.ts";
import { onPrivateSoundServer } from "../../support/setup/pulseaudio.ts";
import { TICK_SECONDS } from "../../tests/acoustics/fixture.ts";
import { inProject, outcomeOf } from "../../tests/godot/scripts.ts";
import {
  END_SECONDS,
  freeEnergiesIn,
  type HeardSteps,
  noiseLines,
  OPEN,
  othersOf,
  PLAYED,
  type Setting,
  stepsIn,
} from "./heard-steps.ts";
import { WALKS, type Walk } from "./walks.ts";

export interface PlayedWalk extends HeardSteps {
  name: string;
  /** The worst artefact beside the tone. */
  clickDb: number;
  clickAtSeconds: number;
  tiers: string[];
  longestWaitTicks: number;
  voices: number;
  lateBlocks: number;
}

const TONE_HZ = 1000;
const DEVICE_RATE_HZ = 48000;
const TIMEOUT_SECONDS = 300;
function readRecording(path: string, rateHz: number): Audio {
  const pairs = new Float32Array(Uint8Array.from(readFileSync(path)).buffer);
  return { rateHz, channels: [pairs.filter((_, index) => index % 2 === 0)] };
}

function worstArtefactIn(tone: Audio) {
  const edge = Math.round((2 * EDGE_SECONDS) / ARTEFACT_STEP_SECONDS);
  const levels = [...artefactLevelsDb(tone, TONE_HZ).subarray(edge, -edge)];
  // Behind a shut door there may be silence, which gives NaN.
  const clickDb = Math.max(...levels.filter((db) => !Number.isNaN(db)));
  return { clickDb, clickAtSeconds: (edge + levels.indexOf(clickDb)) * ARTEFACT_STEP_SECONDS };
}

async function record(project: string, walks: [string, Walk][], { tier, sources }: Setting) {
  const plan = {
    tier,
    tickSeconds: TICK_SECONDS,
    endSeconds: END_SECONDS,
    toneHz: TONE_HZ,
    lines: noiseLines(),
    walks: walks.map(([name, walk]) => ({
      ...walk,
      name,
      others: othersOf(walk, sources - 2),
      recording: join(project, name),
    })),
  };
  const file = join(project, "plan.json");
  writeFileSync(file, JSON.stringify(plan));
  const args = ["--audio-driver", "PulseAudio", "--max-fps", "60", "--", "benchmarks/diffraction_walks", file];
  // Godot's Dummy driver mixes 4,096 frames at a time, and so misses ticks.
  const { output } = await onPrivateSoundServer(DEVICE_RATE_HZ, ({ env }) =>
    runGodot({ project, args, env, window: false, timeoutSeconds: TIMEOUT_SECONDS }),
  );
  const { reports, complaints } = outcomeOf(output);
  if (complaints.length > 0 || reports.device?.driver !== "PulseAudio")
    throw failureWith("Godot did not play the walks", output);
  return reports;
}

export async function playWalks(setting: Setting): Promise<PlayedWalk[]> {
  await buildAddon();
  const walks = PLAYED.map((name): [string, Walk] => [name, WALKS[name]()]);
  return inProject({}, async (project) => {
    const reports = await record(project, [["open", OPEN], ...walks], setting);
    const recordingOf = (name: string, sound: string) =>
      readRecording(join(project, name + sound), reports.device.rateHz);
    const freeEnergies = freeEnergiesIn(recordingOf("open", "noise"));
    return walks.map(([name, walk]) => ({
      name,
      ...stepsIn(recordingOf(name, "noise"), walk, freeEnergies),
      ...worstArtefactIn(recordingOf(name, "tone")),
      ...reports[name],
    }));
  });
}
