// The check `mix`: slow motion, pause, and where music resumes.

import { BLOCK_FRAMES } from "../../../../ts/shared/constants.ts";
import { pitchTrackHz } from "../../../metrics/tone.ts";
import type { CheckOf } from "../../../scenario/check-schema.ts";
import { pairsOf, type Scenario } from "../../../scenario/scenario.ts";
import { type Audio, peakAmplitude, sliceAudio } from "../../../signal/audio.ts";
import { seededRandom } from "../../../signal/random.ts";
import { energyToDb, indexOfMax } from "../../../signal/series.ts";
import { atLeast, atMost, type CheckOptions, type CheckOutput, within } from "../check-result.ts";
import { call, NO_NUDGES, rateOf, recordEvents, samplesOf, swell } from "./record-events.ts";

const HUM_HZ = 800;
const WINDOW_FRAMES = 256;
const FADE_SECONDS = 0.3;

const peakDb = (audio: Audio, from: number, until: number) =>
  2 * energyToDb(peakAmplitude(sliceAudio(audio, from * audio.rateHz, until * audio.rateHz)) + 1e-10);

/** A frame of the capture, less the frame of the track that plays then, and the track's gain there. */
function lagAt(heard: Float32Array, frame: number, track: Float32Array): { lag: number; gain: number } {
  const window = heard.subarray(frame, frame + WINDOW_FRAMES);
  const productAt = (from: number, other: Float32Array) =>
    window.reduce((sum, _, i) => sum + other[i] * track[from + i], 0);
  const from = indexOfMax(track.subarray(WINDOW_FRAMES).map((_, start) => productAt(start, window)));
  return { lag: frame - from, gain: productAt(from, window) / productAt(from, track.subarray(from)) };
}

export async function checkMix(scenario: Scenario, check: CheckOf<"mix">, options: CheckOptions): Promise<CheckOutput> {
  const [{ source }] = pairsOf(scenario);
  const rateHz = rateOf(options);
  const random = seededRandom(1);
  const noise = samplesOf(3, rateHz, () => 0.4 * (random() - 0.5));
  const silence = new Float32Array(noise.length);
  const recordings = {
    "hum.wav": [samplesOf(1, rateHz, (at) => 0.5 * Math.sin(2 * Math.PI * HUM_HZ * at))],
    "click.wav": [swell(2000, 0.05, rateHz)],
    "left.wav": [noise, silence],
    "opposed.wav": [noise.map((sample) => -0.5 * sample), silence],
    "right.wav": [silence, noise],
  };
  const track = (name: string, ...files: string[]) => ({
    name,
    fade_seconds: FADE_SECONDS,
    layers: files.map((stream) => ({ stream })),
  });
  const bank = {
    sounds: Object.fromEntries(["hum", "click"].map((name) => [name, { recordings: [`${name}.wav`], ...NO_NUDGES }])),
    rows: [
      { event: "hum", sound: "hum", kind: "machine", loop: true, unit_size: 1 },
      { event: "click", sound: "click", kind: "menu" },
    ],
    music: [track("calm", "left.wav", "opposed.wav"), track("battle", "right.wav")],
  };
  const hum = call(0, "emit", "hum", source.position, {});
  const music = (at: number, name: string) => call(at, "call_earshot", "play_music", [name]);
  const pausing = [
    hum,
    call(1, "pause", true),
    call(1.5, "emit", "click", [0, 0, 0], {}),
    call(2, "pause", false),
    call(3, "clear"),
    // The last bits of its tail would pass for the music that follows.
    call(5, "call_earshot", "cut_tails", []),
  ];
  const runs = [
    { seconds: 3, hasLevel: false, calls: [hum, call(1, "slow", 0.5), call(2, "slow", 1), call(2.2, "clear")] },
    { seconds: 6, hasLevel: true, calls: pausing },
    { seconds: 3.5, hasLevel: false, calls: [music(0, "calm"), music(1, "battle"), music(2, "calm")] },
  ];
  const [slowed, paused, played] = (await recordEvents(scenario, runs, { bank, recordings }, options)).whole;

  const [halfHz] = pitchTrackHz(slowed, 1.4, 1.91, 0.5);
  const [left, right] = played.channels;
  const frameAt = (seconds: number) => Math.round(seconds * rateHz);
  const isHeard = (sample: number) => Math.abs(sample) > 2 ** -19;
  const stopped = left.subarray(0, frameAt(1.9)).findLastIndex(isHeard);
  const resumed = frameAt(1.9) + left.subarray(frameAt(1.9)).findIndex(isHeard);
  const [before, after] = [0.7, 3].map((seconds) => lagAt(left, frameAt(seconds), noise));
  const risen = frameAt(0.5) + right.subarray(frameAt(0.5)).findIndex(isHeard);
  return {
    method:
      "A hum at half speed, and through a pause. The music is noise, whose place is found by correlation; its second layer cancels half of the first while they are in step.",
    findings: [
      within("half speed", "cents", 1200 * Math.log2(halfHz / HUM_HZ), -1200, check.within_cents),
      atMost("the world in a pause, against before it", "dB", peakDb(paused, 1.15, 1.5) - peakDb(paused, 0.6, 1), -80),
      within(
        "a menu click in the pause, against its recording",
        "dB",
        peakDb(paused, 1.5, 1.7) - 2 * energyToDb(0.5),
        0,
        0.5,
      ),
      within(
        "the world after the pause, against before it",
        "dB",
        peakDb(paused, 2.6, 3) - peakDb(paused, 0.6, 1),
        0,
        3,
      ),
      atLeast("the new track rises after the old is silent", "samples", risen - stopped, 0),
      within(
        "music resumes after where it stopped",
        "samples",
        resumed - after.lag - (stopped - before.lag),
        0,
        BLOCK_FRAMES,
      ),
      within("its layers then add up to", "%", 100 * after.gain, 50, 1),
    ],
    clips: [{ name: "Music", audio: played }],
  };
}
