import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { mediaOf, type TraceJob, traceGeometryOf } from "../../analysis/reference/trace-input.ts";
import { distanceMetres, type Scenario } from "../../analysis/scenario/scenario.ts";
import type { Audio } from "../../analysis/signal/audio.ts";
import { seededRandom } from "../../analysis/signal/random.ts";
import { dataDir } from "../../support/paths.ts";

export const hasData = existsSync(dataDir);

/** Removed after the file's tests. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "earshot-test-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The low band, without air, so that predictions can be worked out on paper. */
export function jobOf(scenario: Scenario, needsDecay = false): TraceJob {
  return {
    geometry: traceGeometryOf(scenario),
    media: [{ ...mediaOf(scenario)[0], airPerMetre: 0 }],
    source: scenario.sources[0].position,
    receivers: scenario.receivers.map(({ position }) => position),
    direct: [
      scenario.receivers.map((receiver) => ({
        seconds: distanceMetres({ source: scenario.sources[0], receiver }) / 343,
        isClear: true,
        arrivals: [],
      })),
    ],
    needsDecay: [needsDecay],
    sourceCount: 1,
    seed: 1,
    uncertaintyScale: 1,
  };
}

/** White noise that falls by 60 dB in `decaySeconds`, over a steady floor of noise. */
export function noisyDecay(decaySeconds: number, seed: number, { floorDb = -120, rateHz = 24000 } = {}): Audio {
  const random = seededRandom(seed);
  const samples = new Float32Array(Math.round(1.5 * decaySeconds * rateHz)).map(
    (_, i) => (random() - 0.5) * 10 ** ((-3 * i) / rateHz / decaySeconds) + (random() - 0.5) * 10 ** (floorDb / 20),
  );
  return { rateHz, channels: [samples] };
}
