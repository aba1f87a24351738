// The check `versions`: the timing of layers and the choice of versions. Each version is a click of its own amplitude.
import type { CheckOf } from "../../../scenario/check-schema.ts";
import { pairsOf, type Scenario } from "../../../scenario/scenario.ts";
import type { Audio } from "../../../signal/audio.ts";
import { atMost, type CheckOptions, type CheckOutput, within } from "../check-result.ts";
import { call, NO_NUDGES, rateOf, recordEvents } from "./record-events.ts";

const VERSIONS = 5;
const CLIP_FRAMES = 48;
const CLICK_FRAME = 16;
const PICKS_A_PLAY = 50;
const PLAY_SECONDS = 4 / 60;
const OFFSETS_SECONDS = [0.0123, 0.1, 0.3456];

const amplitudeOf = (version: number) => 0.2 + 0.1 * version;

/** The local peaks over a share of the largest. */
function clicksIn({ channels: [samples] }: Audio, share: number): { frame: number; size: number }[] {
  const least = share * samples.reduce((most, sample) => Math.max(most, sample), 0);
  const clicks = [];
  for (let frame = 1; frame + 1 < samples.length; frame++) {
    const size = samples[frame];
    if (size > least && size > samples[frame - 1] && size >= samples[frame + 1]) clicks.push({ frame, size });
  }
  return clicks;
}

function content() {
  const files = Array.from({ length: VERSIONS }, (_, version) => `click-${version}.wav`);
  const recordings = files.map((file, version) => [
    file,
    [new Float32Array(CLIP_FRAMES).with(CLICK_FRAME, amplitudeOf(version))],
  ]);
  const stream = files[0];
  const layered = [{ stream }, ...OFFSETS_SECONDS.map((at) => ({ stream, at })), { stream, after_previous: true }];
  const chain = Array.from({ length: PICKS_A_PLAY }, () => ({ sound: "click", after_previous: true }));
  const sounds = {
    click: { recordings: files, ...NO_NUDGES },
    layered: { versions: [{ layers: layered }], ...NO_NUDGES },
    rattle: { versions: [{ layers: chain }], ...NO_NUDGES },
  };
  const rows = ["layered", "rattle"].map((event) => ({ event, sound: event, excites_room: false }));
  return { bank: { sounds, rows }, recordings: Object.fromEntries(recordings) };
}

export async function checkVersions(
  scenario: Scenario,
  check: CheckOf<"versions">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const [{ source }] = pairsOf(scenario);
  const rateHz = rateOf(options);
  const plays = Math.ceil(check.plays / PICKS_A_PLAY);
  const rattles = Array.from({ length: plays }, (_, play) =>
    call(play * PLAY_SECONDS, "emit", "rattle", [0, 0, 0], { own: true }),
  );
  const runs = [
    { seconds: 1.5, hasLevel: false, calls: [call(0.1, "emit", "layered", source.position, {})] },
    { seconds: plays * PLAY_SECONDS + 0.2, hasLevel: false, calls: rattles },
  ];
  const [layered, rattled] = (await recordEvents(scenario, runs, content(), options)).whole;

  const [first, ...later] = clicksIn(layered, 0.5);
  const offsets = [...OFFSETS_SECONDS.map((at) => at * rateHz), (OFFSETS_SECONDS.at(-1) ?? 0) * rateHz + CLIP_FRAMES];
  const picks = clicksIn(rattled, 0.25).map(({ size }) =>
    Math.round((size - amplitudeOf(0)) / (amplitudeOf(1) - amplitudeOf(0))),
  );
  const uses = Array.from({ length: VERSIONS }, (_, version) => picks.filter((pick) => pick === version).length);
  return {
    method: `Each recording is one click. The layers are of a sound placed in the open, the last one chained. The ${VERSIONS} versions differ in size, and play ${PICKS_A_PLAY} to a chain.`,
    findings: [
      ...offsets.map((offset, index) =>
        within(`layer ${index + 2} starts after`, "samples", later[index]?.frame - first?.frame, offset, 1),
      ),
      within("versions heard", "plays", picks.length, plays * PICKS_A_PLAY, 0),
      atMost(
        "versions that follow themselves",
        "plays",
        picks.filter((pick, index) => pick === picks[index - 1]).length,
        0,
      ),
      ...uses.map((count, version) =>
        within(
          `version ${version + 1}, of an equal share`,
          "%",
          (100 * count * VERSIONS) / picks.length,
          100,
          check.within_percent,
        ),
      ),
    ],
  };
}
