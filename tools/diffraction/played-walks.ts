// The walks as a game plays them: in real Godot and in real time. The steps are measured in the sound itself.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bandEnergies, ENGINE_BANDS } from "../../analysis/metrics/bands.ts";
import { ARTEFACT_STEP_SECONDS, artefactLevelsDb, EDGE_SECONDS } from "../../analysis/metrics/tone.ts";
import type { Audio } from "../../analysis/signal/audio.ts";
import { seededRandom } from "../../analysis/signal/random.ts";
import { energyToDb, mean, sum } from "../../analysis/signal/series.ts";
import { metresBetween, type Point3 } from "../../analysis/wave/points.ts";
import { buildAddon } from "../../support/build/cmake.ts";
import { runGodot } from "../../support/godot/run.ts";
import { failureWith } from "../../support/process.ts";
import { onPrivateSoundServer } from "../../support/setup/pulseaudio.ts";
import { TICK_SECONDS } from "../../tests/acoustics/fixture.ts";
import { inProject, outcomeOf } from "../../tests/godot/scripts.ts";
import { BANDS } from "./accuracy.ts";
import { DEEPEST_LOSS_DB, excessStepsDb, lossesOf, WALKS, type Walk } from "./walks.ts";

export interface Setting {
  tier: string;
  /** In all, with the two that are recorded. */
  sources: number;
}

export interface PlayedWalk {
  name: string;
  /** Per band, the most by which a step in 50 ms is greater than the true one. */
  excessDb: number[];
  /** The worst artefact beside the tone. */
  clickDb: number;
  clickAtSeconds: number;
  lateSeconds: number;
  /** Per tick, once that lateness is taken out. */
  lossesDb: number[][];
  trueLossesDb: number[][];
  tiers: string[];
  longestWaitTicks: number;
  voices: number;
  lateBlocks: number;
}

const PLAYED = ["behind a mesh pillar", "behind a mesh boulder", "over a hill", "down stairs", "past an opening door"];
const TONE_HZ = 1000;
/** The listener stands for this long after a walk. The sound may be late by as much. */
const END_SECONDS = 1.5;
const DEVICE_RATE_HZ = 48000;
const TIMEOUT_SECONDS = 300;
/** The sound's steps are taken from this many starts within a tick. */
const STARTS_PER_TICK = 5;
/** It gives the level of the free field. */
const OPEN: Walk = { shapes: [], source: [0, 0, 0], listeners: [[4, 0, 0]], trueEnergies: () => [[1, 1, 1]] };

/** The noise repeats in a tick, so any tick's worth of it has the same energy. Like the true field, it is even per octave. */
function noiseLines() {
  const random = seededRandom(1);
  const lines = [];
  for (let hz = ENGINE_BANDS[0].lowHz; hz < ENGINE_BANDS[2].highHz; hz += 1 / TICK_SECONDS)
    lines.push({ hz, amplitude: 0.3 / Math.sqrt(hz), turns: random() });
  return lines;
}

/** They are as loud as the source, and about as far away, on both sides of the obstacle. */
function othersOf({ source }: Walk, count: number): Point3[] {
  const random = seededRandom(5);
  return Array.from({ length: count }, () => [24 * random() - 12, source[1] + 2 + 2 * random(), 16 * random() - 8]);
}

function readRecording(path: string, rateHz: number): Audio {
  const pairs = new Float32Array(Uint8Array.from(readFileSync(path)).buffer);
  return { rateHz, channels: [pairs.filter((_, index) => index % 2 === 0)] };
}

/** Returns each band's energy in the 50 ms about a time. */
function energyMeter(noise: Audio): (seconds: number) => number[] {
  const bands = bandEnergies(noise, ENGINE_BANDS);
  const frames = Math.round(TICK_SECONDS * noise.rateHz);
  return (seconds) => {
    // The filters ring at the start of a recording.
    const first = Math.round(Math.max(seconds - TICK_SECONDS / 2, EDGE_SECONDS) * noise.rateHz);
    return bands.map((energies) => sum(energies, first, first + frames));
  };
}

/** `freeEnergies` are those at 1 m. */
function stepsIn(noise: Audio, { source, listeners, trueEnergies }: Walk, freeEnergies: number[]) {
  const energiesAt = energyMeter(noise);
  const trueLossesDb = lossesOf(trueEnergies(listeners));
  const lossesAfter = (lateSeconds: number) =>
    listeners.map((listener, tick) =>
      energiesAt(tick * TICK_SECONDS + lateSeconds).map(
        (energy, band) => -energyToDb((energy * metresBetween(source, listener) ** 2) / freeEnergies[band]),
      ),
    );
  const heard = (db: number) => Math.min(db, DEEPEST_LOSS_DB);
  const starts = Array.from(
    { length: ((END_SECONDS - 4 * EDGE_SECONDS) * STARTS_PER_TICK) / TICK_SECONDS },
    (_, index) => {
      const lateSeconds = (index * TICK_SECONDS) / STARTS_PER_TICK;
      const lossesDb = lossesAfter(lateSeconds);
      const errors = lossesDb.flatMap((db, tick) =>
        BANDS.map((band) => (heard(db[band]) - heard(trueLossesDb[tick][band])) ** 2),
      );
      return { lateSeconds, lossesDb, error: mean(errors) };
    },
  );
  // Lateness is reported apart, so the steps are compared where the two fit best.
  const best = starts.reduce((one, other) => (other.error < one.error ? other : one));
  const near = starts.filter(({ lateSeconds }) => Math.abs(lateSeconds - best.lateSeconds) < TICK_SECONDS / 2);
  const excessDb = BANDS.map((band) =>
    Math.max(...near.flatMap(({ lossesDb }) => excessStepsDb(lossesDb, trueLossesDb, band))),
  );
  return { excessDb, lateSeconds: best.lateSeconds, lossesDb: best.lossesDb, trueLossesDb };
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
    const freeEnergies = energyMeter(recordingOf("open", "noise"))(END_SECONDS / 2).map(
      (energy) => energy * metresBetween(OPEN.source, OPEN.listeners[0]) ** 2,
    );
    return walks.map(([name, walk]) => ({
      name,
      ...stepsIn(recordingOf(name, "noise"), walk, freeEnergies),
      ...worstArtefactIn(recordingOf(name, "tone")),
      ...reports[name],
    }));
  });
}
