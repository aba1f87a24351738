import { beforeAll, describe, expect, test } from "vitest";
import { ENGINE_BANDS } from "../../../analysis/metrics/bands.ts";
import { lateDecaySeconds, lateEnergies } from "../../../analysis/metrics/late-decay.ts";
import { sliceAudio, subtractAudio } from "../../../analysis/signal/audio.ts";
import { energyToDb, sum } from "../../../analysis/signal/series.ts";
import { buildAddon, buildTarget } from "../../../support/build/cmake.ts";
import { runGodot } from "../../../support/godot/run.ts";
import {
  between,
  expectNearZero,
  inProject,
  levelDb,
  onsetOf,
  outcomeOf,
  powerDb,
  type Recording,
  recordScript,
  runScript,
} from "../godot.ts";

beforeAll(buildAddon);

const on = (backend: string) => ({ "earshot/quality/backend": `"${backend}"` });

describe.for(["shoebox", "mesh"])("in a %s, the device", (room) => {
  let cpu: Recording;
  let gpu: Recording;
  beforeAll(async () => {
    [cpu, gpu] = await Promise.all(
      ["cpu", "gpu"].map((backend) =>
        recordScript("runtime/backends", { settings: on(backend), userArgs: [room, "measure"] }),
      ),
    );
    expect([...cpu.complaints, ...gpu.complaints], gpu.log).toEqual([]);
    expect(gpu.reports.moved).toMatchObject({ backend: "gpu", backend_reason: "" });
    expect(gpu.reports.settled.gpu_legs).toBeGreaterThan(500_000);
    expect(cpu.reports.moved).toMatchObject({ backend: "cpu", gpu_legs: 0 });
  });

  test("gives the CPU's decay and level", () => {
    const [expected, found] = [cpu, gpu].map((movie) =>
      Array.from({ length: 8 }, (_, shot) => movie.take(`shot ${shot}`)).map((take) =>
        lateEnergies(take, onsetOf(take), ENGINE_BANDS),
      ),
    );
    const ratioOf = (figure: (tails: Float64Array[]) => number) => sum(found.map(figure)) / sum(expected.map(figure));
    for (const [index, band] of ENGINE_BANDS.entries()) {
      const decayOf = (tails: Float64Array[]) => lateDecaySeconds(tails[index], band, cpu.audio.rateHz) ?? Number.NaN;
      expectNearZero(`decay in band ${index}, %`, 100 * (ratioOf(decayOf) - 1), 3);
      expectNearZero(`level in band ${index}, dB`, energyToDb(ratioOf((tails) => sum(tails[index]))), 0.5);
    }
  });

  test("finds the same chains", () => {
    const [expected, found] = [cpu, gpu].map((movie) => {
      const onset = onsetOf(movie.take("reflections"));
      return sliceAudio(movie.take("reflections"), onset + 100);
    });
    // One of 24 reflections gone or moved would leave a difference of about -20 dB.
    expect(levelDb(subtractAudio(found, expected)) - levelDb(expected)).toBeLessThan(-30);
  });

  test("finds the same sky", () => {
    expect(gpu.reports["sky segments"]).toBeGreaterThan(10_000);
    expectNearZero("storm", powerDb(gpu.take("storm")) - powerDb(cpu.take("storm")), 0.5);
  });

  test("is sent no mesh again when a door moves", () => {
    const { settled, moved } = gpu.reports;
    expect(settled.gpu_meshes_sent).toBeGreaterThan(0);
    expect(moved.gpu_meshes_sent).toBe(settled.gpu_meshes_sent);
  });
});

function expectNoGap(movie: Recording): void {
  const [before, throughout] = [movie.take("before"), movie.take("throughout")];
  // The noise loops once a second, so each tenth has its like.
  const levelAt = (audio: typeof before, tenth: number) => powerDb(between(audio, tenth / 10, (tenth + 1) / 10));
  const changes = Array.from({ length: 29 }, (_, tenth) => levelAt(throughout, tenth) - levelAt(before, tenth % 10));
  expectNearZero("largest change, dB", Math.max(...changes.map(Math.abs)), 1);
}

describe.concurrent("the backend", () => {
  const userArgs = ["shoebox", "switch"];

  test("switches live with no gap, and is the CPU by itself, whatever the device", async () => {
    const movie = await recordScript("runtime/backends", { userArgs });
    expect(movie.complaints, movie.log).toEqual([]);
    expect(movie.reports.gpu.gpu_legs).toBeGreaterThan(0);
    expect(movie.reports).toMatchObject({
      gpu: { backend: "gpu" },
      cpu: { backend: "cpu" },
      auto: { backend: "cpu", backend_reason: expect.stringMatching(/^auto is the CPU/) },
    });
    expectNoGap(movie);
  });

  test.for([
    ["another layout", /the shaders have layout version/, "other-shader-layout.so"],
    ["a device that stops writing", /the device was lost/, "lost-device.so"],
  ] as const)("falls back from %s with no gap, and says why", async ([, reason, target], { expect }) => {
    const library = await buildTarget(target);
    const movie = await recordScript("runtime/backends", { library, userArgs });
    expect(movie.complaints, movie.log).toEqual([]);
    expect(movie.reports.gpu).toMatchObject({ backend: "cpu", backend_reason: expect.stringMatching(reason) });
    expectNoGap(movie);
  });

  test("is the CPU with no device", async () => {
    const { reports, complaints } = await runScript("runtime/backends", { userArgs });
    expect(complaints).toEqual([]);
    expect(reports.gpu).toMatchObject({ backend: "cpu", backend_reason: "there is no rendering device", voices: 1 });
  });

  test("is the CPU with the Compatibility renderer", async () => {
    const args = ["--rendering-method", "gl_compatibility", "--", "runtime/backends", ...userArgs];
    const { output } = await inProject({}, (project) => runGodot({ project, args, window: true, timeoutSeconds: 100 }));
    expect(outcomeOf(output).reports.gpu, output).toMatchObject({
      backend: "cpu",
      backend_reason: expect.stringMatching(/Compatibility/),
      voices: 1,
    });
  });
});
