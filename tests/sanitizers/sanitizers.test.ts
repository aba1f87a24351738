import { beforeAll, describe, expect, test } from "vitest";
import type { RunResult } from "../../support/process.ts";
import { buildStress, type Sanitizer, type Stress } from "./stress.ts";

function expectClean({ status, stdout, output }: RunResult, leastCounts: Record<string, number>): void {
  expect({ status, complaints: output.replace(stdout, "") }).toEqual({ status: 0, complaints: "" });
  const counts = Object.fromEntries(stdout.split("\n").map((line) => line.split(" ")));
  for (const [name, least] of Object.entries(leastCounts)) expect(Number(counts[name]), name).toBeGreaterThan(least);
}

const AUDIO_COUNTS = {
  streams: 20,
  inlets: 2,
  busChanges: 50,
  cuts: 2,
  retired: 1050,
  tables: 100,
  soundingBlocks: 200,
};
const RAY_COUNTS = { hits: 100, diffractionPaths: 100, reflections: 1000, reverbs: 300 };
const HEAP_FAULTS: [string, RegExp][] = [
  ["allocation", /the audio thread allocates memory.*DrySound::apply/s],
  ["release", /the audio thread frees memory.*DrySound::apply/s],
];

interface Plan {
  /** A seed also picks the mix rate. */
  runs: [seed: number, simd: "baseline" | "best"][];
  faults: [name: string, report: RegExp][];
}

const PLANS: [string, Sanitizer, Plan][] = [
  [
    "AddressSanitizer and UndefinedBehaviorSanitizer",
    "address",
    {
      runs: [
        [1, "baseline"],
        [4, "best"],
      ],
      faults: [
        ["overrun", /AddressSanitizer: heap-buffer-overflow.*tap_table\.cpp/s],
        ["misalignment", /runtime error: .*misaligned address.*tap_table\.cpp/s],
      ],
    },
  ],
  [
    "ThreadSanitizer",
    "thread",
    { runs: [[2, "best"]], faults: [["race", /ThreadSanitizer: data race.*setListener/s]] },
  ],
];

describe.each(PLANS)("under %s", (_, sanitizer, { runs, faults }) => {
  let stress: Stress;
  beforeAll(async () => {
    stress = await buildStress(sanitizer);
  });

  test.concurrent.each(runs)("three threads share a renderer, seed %i, %s instructions", async (seed, simd) => {
    expectClean(await stress("audio", seed, simd), AUDIO_COUNTS);
  });

  test.concurrent.each(runs)(
    "two threads solve sounds while a third builds, seed %i, %s instructions",
    async (seed, simd) => {
      expectClean(await stress("rays", seed, simd), RAY_COUNTS);
    },
  );

  test.concurrent.each(runs)(
    "a convolution changes while it is mixed, seed %i, %s instructions",
    async (seed, simd) => {
      expectClean(await stress("convolution", seed, simd), { responses: 30, rebuilds: 8, wetBlocks: 50 });
    },
  );

  if (sanitizer === "address") {
    test.concurrent("a damaged HRTF set is refused or plays safely, seed 1", async () => {
      expectClean(await stress("hrtf", 1), { refused: 100, accepted: 20 });
    });
  }

  test.concurrent.each([...faults, ...HEAP_FAULTS])("a planted %s fails the run", async (name, report) => {
    const { status, output } = await stress(name);
    expect(output).toMatch(report);
    expect(status).toBeGreaterThan(0);
  });
});
