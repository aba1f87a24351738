// The check `firefight`: the voice budget in a crowd. Each kind of sound has its own pitch, so that the capture tells
// them apart.

import { DEFAULT_KINDS } from "../../../../ts/shared/sound-kinds.ts";
import type { GameCall } from "../../../capture/plan.ts";
import type { CheckOf } from "../../../scenario/check-schema.ts";
import { pairsOf, type Scenario } from "../../../scenario/scenario.ts";
import { type Audio, peakAmplitude, sliceAudio } from "../../../signal/audio.ts";
import { filterAudio, risingEdge } from "../../../signal/fft.ts";
import { energyToDb, sum } from "../../../signal/series.ts";
import { atLeast, atMost, type CheckOptions, type CheckOutput, shown, within } from "../check-result.ts";
import { call, NO_NUDGES, rateOf, recordEvents, samplesOf, swell } from "./record-events.ts";

const HZ = { buzz: 100, explosion: 300, far: 500, middle: 700, near: 900, cry: 1300 };
const SECONDS = 6;
const REST_SECONDS = 1.5;
/** As many as the loops and the steps take, so that the explosion and the cry must steal voices. */
const POOL_VOICES = DEFAULT_KINDS.loop.ceiling + DEFAULT_KINDS.footstep.ceiling;
const NEAR_WALKERS = 20;
const RINGS_METRES = { near: [3, 6], middle: [10, 18], far: [22, 38] };
const CLICKS_ABOVE_HZ = 3000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

interface VoiceCounts {
  played: Record<string, number>;
  most: Record<string, number>;
  mostInPool: number;
  mostResting: number;
}

/** Of the first channel: in omni mode both are alike. */
function filtered({ rateHz, channels }: Audio, gainAt: (hz: number) => number): Audio {
  return filterAudio({ rateHz, channels: [channels[0]] }, gainAt);
}

const atPitch = (audio: Audio, hz: number) => filtered(audio, (at) => 1 - risingEdge(Math.abs(at - hz), 30, 80));

function levelDb(audio: Audio, hz: number): number {
  const [samples] = atPitch(audio, hz).channels;
  return energyToDb(sum(samples.map((sample) => sample * sample)));
}

function content(rateHz: number) {
  const recordings = Object.fromEntries(
    Object.entries(HZ).map(([name, hz]) => {
      const buzz = () => samplesOf(1, rateHz, (at) => 0.5 * Math.sin(2 * Math.PI * hz * at));
      return [`${name}.wav`, [name === "buzz" ? buzz() : swell(hz, name in RINGS_METRES ? 0.4 : 1, rateHz)]];
    }),
  );
  const row = (name: string, event: string, kind: string) => ({ name, event, kind, sound: name, unit_size: 0.5 });
  const rows = [
    { ...row("buzz", "buzz", "loop"), loop: true },
    row("explosion", "explosion", "explosion"),
    row("cry", "damage", "voice"),
    ...Object.keys(RINGS_METRES).map((body) => ({ ...row(body, "footstep", "footstep"), when: { body } })),
  ];
  // Steps of exactly one pitch would add up by their phases, and not by their energies.
  const soundOf = (name: string) => ({
    recordings: [`${name}.wav`],
    ...NO_NUDGES,
    pitch_nudge: name in RINGS_METRES ? 0.5 : 0,
  });
  const sounds = Object.fromEntries(Object.keys(HZ).map((name) => [name, soundOf(name)]));
  return { bank: { sounds, rows }, recordings };
}

export async function checkFirefight(
  scenario: Scenario,
  check: CheckOf<"firefight">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const [{ source, receiver }] = pairsOf(scenario);
  const ring = (count: number, [least, most]: number[], turn: number) =>
    Array.from({ length: count }, (_, index) => {
      const [metres, angle] = [least + ((most - least) * index) / count, turn + index * GOLDEN_ANGLE];
      const [x, y, z] = receiver.position;
      return [x + metres * Math.cos(angle), y - 1.5, z + metres * Math.sin(angle)];
    });
  const farCount = check.walkers >> 1;
  const counts = { near: NEAR_WALKERS, middle: check.walkers - farCount - NEAR_WALKERS, far: farCount };
  const walkers = (body: keyof typeof counts) =>
    ring(counts[body], RINGS_METRES[body], 0).map((at) => call(0, "walk", body, at));
  const loops = ring(check.loops, [4, 40], 1).map((at) => call(0, "emit", "buzz", at, {}));
  const urgent = [call(3, "emit", "explosion", source.position, {}), call(3, "emit", "damage", source.position, {})];
  const runOf = (calls: GameCall[]) => ({
    seconds: SECONDS + REST_SECONDS,
    hasLevel: true,
    calls: [
      call(0, "call_earshot", "set_voice_pool", [POOL_VOICES]),
      ...calls,
      call(SECONDS, "report"),
      call(SECONDS, "clear"),
    ],
  });
  const crowd = [...walkers("far"), ...walkers("middle"), ...walkers("near"), ...loops.toReversed(), ...urgent];
  const runs = [runOf(urgent), runOf([...walkers("near"), ...loops.toReversed(), ...urgent]), runOf(crowd)];
  const { whole, log } = await recordEvents(scenario, runs, content(rateOf(options)), options);
  const [alone, nearOnly, all] = whole;
  const [, nearCounts, crowdCounts] = [...log.matchAll(/^Voice counts: (.*)$/gm)].map(
    ([, json]) => JSON.parse(json) as VoiceCounts,
  );

  const steps = sum(Object.keys(counts).map((body) => crowdCounts.played[body] ?? 0));
  // The loops start abruptly, as their recording does.
  const judged = (audio: Audio) => sliceAudio(audio, 0.5 * audio.rateHz);
  const clicks = filtered(all, (hz) => risingEdge(hz, CLICKS_ABOVE_HZ - 500, CLICKS_ABOVE_HZ));
  const nearSteps = atPitch(all, HZ.near);
  const against = (name: keyof typeof HZ, other: Audio) => levelDb(all, HZ[name]) - levelDb(other, HZ[name]);
  return {
    method: `${check.walkers} walkers and ${check.loops} loops fill a pool of ${POOL_VOICES}. Levels are of each sound's own pitch in the capture, and counts are the game's own.`,
    findings: [
      within("the explosion, against itself alone", "dB", against("explosion", alone), 0, check.within_db),
      within("the cry, against itself alone", "dB", against("cry", alone), 0, check.within_db),
      within(
        `the nearest ${NEAR_WALKERS} walkers, against themselves alone`,
        "dB",
        against("near", nearOnly),
        0,
        check.within_db,
      ),
      shown("their steps", "steps", crowdCounts.played.near, nearCounts.played.near),
      atMost("steps heard from the farther half", "%", (100 * (crowdCounts.played.far ?? 0)) / steps, 1),
      within("most voices in the pool", "voices", crowdCounts.mostInPool, POOL_VOICES, 0),
      atMost("most footsteps", "voices", crowdCounts.most.footstep, DEFAULT_KINDS.footstep.ceiling),
      atMost("most loops", "voices", crowdCounts.most.loop, DEFAULT_KINDS.loop.ceiling),
      atLeast("loops that wait", "voices", crowdCounts.mostResting, check.loops - DEFAULT_KINDS.loop.ceiling),
      atLeast("steps that stole a voice", "steps", steps - (DEFAULT_KINDS.footstep.ceiling * SECONDS) / 0.4, 1),
      atMost(
        `all over ${CLICKS_ABOVE_HZ} Hz, against the nearest steps`,
        "dB",
        2 * energyToDb(peakAmplitude(judged(clicks)) / peakAmplitude(nearSteps)),
        check.under_db,
      ),
    ],
    clips: [{ name: "The crowd", audio: all }],
  };
}
