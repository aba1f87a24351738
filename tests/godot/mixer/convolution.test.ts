import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { audioFrameOf, recordMovie } from "../../../analysis/capture/movie.ts";
import { type Audio, frameCount, sliceAudio, subtractAudio } from "../../../analysis/signal/audio.ts";
import { convolve } from "../../../analysis/signal/fft.ts";
import { encodeWav, readWav } from "../../../analysis/signal/wav.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { root } from "../../../support/paths.ts";
import { runChecked } from "../../../support/process.ts";
import { ensurePrograms } from "../../../support/setup/system-packages.ts";
import { earshot } from "../../cli/earshot.ts";
import { exportGame } from "../exported.ts";
import { inProject, levelDb, type Recording, recordingOf, recordScript } from "../godot.ts";

const RATE_HZ = 48000;
const CODED_RATE_HZ = 32000;
/** Godot records only 21 bits, and clips at 1. */
const ROOM_WET = 1.5;
const LAYOUT = `[gd_resource type="AudioBusLayout" format=3]

[sub_resource type="EarshotConvolution" id="room"]
response_file = "res://reference.wav"
dry = 0.0
wet = ${ROOM_WET}

[resource]
bus/1/name = &"Room"
bus/1/send = &"Master"
bus/1/effect/0/effect = SubResource("room")
bus/1/effect/0/enabled = true
`;

const folder = mkdtempSync(join(tmpdir(), "earshot-convolution-"));
const files = join(folder, "files");
// The device has one rate as the layout loads, and Movie Maker then brings another.
const setup = {
  settings: { "audio/driver/mix_rate.linuxbsd": 44100 },
  prepare: (project: string) => cpSync(files, project, { recursive: true }),
};
let movie: Recording;

/** One filter, a resonance at 900 Hz, as it is sampled at any rate. */
function resonance(rateHz: number): Audio {
  const at = (seconds: number) => Math.exp(-(((seconds - 0.05) / 0.002) ** 2)) * Math.sin(2 * Math.PI * 900 * seconds);
  return {
    rateHz,
    channels: [Float32Array.from({ length: 0.1 * rateHz }, (_, i) => (16000 / rateHz) * at(i / rateHz))],
  };
}

beforeAll(async () => {
  await buildAddon();
  await ensurePrograms("lame", "oggenc");
  const [reference, coded] = [join(files, "reference.wav"), join(files, "coded")];
  expect((await earshot(["reference", join(root, "scenarios/window-room.json"), "--out", reference])).status).toBe(0);
  writeFileSync(join(files, "default_bus_layout.tres"), LAYOUT);
  for (const name of ["coded", "imported"])
    writeFileSync(join(files, `${name}.wav`), encodeWav(resonance(CODED_RATE_HZ), "16"));
  await runChecked("lame", ["--quiet", "-b", "128", `${coded}.wav`, `${coded}.mp3`]);
  await runChecked("oggenc", ["--quiet", "-q", "8", `${coded}.wav`]);
  for (const file of [reference, `${coded}.wav`, `${coded}.ogg`, `${coded}.mp3`])
    writeFileSync(`${file}.import`, '[remap]\n\nimporter="keep"\n');
  movie = await recordScript("mixer/convolution", setup);
});
afterAll(() => rmSync(folder, { recursive: true }));

/** From the block in which its sound starts. */
function shot(name: string): Audio {
  const [from, until] = movie.reports[name].map((frame: number) => audioFrameOf(frame, RATE_HZ));
  return sliceAudio(movie.audio, from, Math.min(until, frameCount(movie.audio)));
}

/** What a take differs by from the dry sound through `response`, against that sound's level. */
function errorDb(name: string, response: Audio, gain: number): number {
  const scaled = { ...response, channels: response.channels.map((samples) => samples.map((sample) => gain * sample)) };
  const [heard, expected] = [shot(name), convolve(shot("dry"), scaled)];
  const frames = Math.min(frameCount(heard), frameCount(expected));
  const [a, b] = [heard, expected].map((audio) => sliceAudio(audio, 0, frames));
  const error = levelDb(subtractAudio(a, b)) - levelDb(b);
  console.info(`${name}: ${error.toFixed(1)} dB`);
  return error;
}

const taps = (...channels: number[][]) => ({ rateHz: RATE_HZ, channels: channels.map((it) => Float32Array.from(it)) });

test.each([
  ["file", "from the project's bus layout"],
  ["edited", "while its bus gains, swaps and loses effects"],
  ["refused", "after it has refused others"],
])("take %s: the reference's response plays as it was written, %s", (name) => {
  expect(movie.reports["first rate"]).toBe(44100);
  expect(errorDb(name, readWav(join(files, "reference.wav")), ROOM_WET)).toBeLessThan(-90);
});

test("as a stream it loses a little to 16 bits, and much to the importer's compression", () => {
  const reference = readWav(join(files, "reference.wav"));
  const [pcmDb, qoaDb] = [0, 2].map((mode) => errorDb(`compress mode ${mode}`, reference, ROOM_WET));
  expect(pcmDb).toBeLessThan(-40);
  expect(qoaDb).toBeGreaterThan(pcmDb + 10);
  expect(qoaDb).toBeLessThan(0);
});

test("a file that is named by its UID is kept by its path", () => {
  expect(movie.reports["imported path"]).toBe("res://imported.wav");
});

test("each bad response is refused by name", () => {
  expect(movie.reports.kept).toEqual([false, true, "res://reference.wav"]);
  expect(movie.complaints, movie.log).toEqual(
    [
      /response Endless: it lasts 11 s\. Cut it to 10 s\. It keeps the one it had/,
      /response AudioStreamGenerator: it is empty or has no fixed length/,
      /response res:\/\/missing\.wav: there is no such file/,
      /response res:\/\/coded\.ogg: it is not a WAV file/,
      /set_response_samples: its sample 1 is NaN/,
    ].map((message) => expect.stringMatching(message)),
  );
});

// The bounds are those of the formats. One frame of delay would be −18 dB, and the wrong rate's gain −6 dB.
test.each([
  ["pcm", -70],
  ["saved stream", -70],
  ["qoa", -30],
  ["ogg", -30],
  ["mp3", -20],
])("a stream at 32 kHz keeps its gain and timing: %s", (name, boundDb) => {
  expect(errorDb(name, resonance(RATE_HZ), 0.5)).toBeLessThan(boundDb);
});

test("samples and levels are saved in a layout, and one effect serves two buses", () => {
  const once = taps([0.5, 0.5], [0.25, 0]);
  expect(errorDb("saved samples", once, 1)).toBeLessThan(-80);
  expect(errorDb("twice", convolve(once, once), 1)).toBeLessThan(-80);
  expect(errorDb("cleared", taps([0.5]), 1)).toBeLessThan(-80);
});

test("an export makes the same samples, and warns of a file that only its importer left", async () => {
  const project = join(folder, "game");
  const game = await inProject(setup, (source) => exportGame(source, project));
  const { audio, log } = await recordMovie({ project, game, args: ["--", "mixer/convolution"], timeoutSeconds: 200 });
  const { complaints, reports } = recordingOf(audio, log);
  expect(complaints.slice(5), log).toEqual([expect.stringMatching(/imported\.wav was exported as an imported stream/)]);
  expect(reports["imported seconds"]).toBeCloseTo(0.1, 3);
  expect(Buffer.from(audio.channels[0].buffer).equals(Buffer.from(movie.audio.channels[0].buffer))).toBe(true);
});

test("on a 7.1 bus, each pair is convolved on its own", async () => {
  const settings = { "editor/movie_writer/speaker_mode": 3 };
  const { reports, complaints, log } = await recordScript("mixer/convolution_surround", {
    settings,
    framesPerSecond: 60,
  });
  expect(complaints, log).toEqual([]);
  const halved = (peakDb: number) => expect.closeTo(peakDb - 6.02, 1);
  expect(Math.min(...reports["dry 1"])).toBeGreaterThan(-30);
  expect(reports["wet 1"]).toEqual(reports["dry 1"].map(halved));
  const [front, centre, ...others] = reports["wet 2"];
  expect(centre).toEqual(halved(reports["dry 2"][1]));
  expect(Math.max(front, ...others)).toBeLessThan(-120);
});
