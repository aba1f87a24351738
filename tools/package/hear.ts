// Plays one click in a room in real Godot, with no window, and holds what comes out against theory.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bandEnergies, ENGINE_BANDS } from "../../analysis/metrics/bands.ts";
import { DecayRanges, decaySeconds, schroederCurve } from "../../analysis/metrics/decay.ts";
import { energyToDb, indexOfMax, sum } from "../../analysis/signal/series.ts";
import { listExtensions } from "../../support/godot/extension-list.ts";
import { importProject, runGodot } from "../../support/godot/run.ts";
import { root } from "../../support/paths.ts";
import { failureWith, type RunResult } from "../../support/process.ts";
import { UserError } from "../../support/user-error.ts";

/** As tests/release/game has them. */
const GAME = { rateHz: 48000, sideMetres: 8, absorption: 0.2, click: 0.5, metres: 2 };
/** The floor's reflection comes 18 ms after it. */
const DIRECT_FRAMES = 200;
const BOUNDS = { directDb: 1, decayShare: 0.15 };

export function copyGame(project: string): void {
  cpSync(join(root, "tests/release/game"), project, { recursive: true });
}

function expectNoError({ status, output }: RunResult): void {
  if (status !== 0 || /^(SCRIPT )?ERROR/m.test(output)) throw failureWith("Godot failed with the addon", output);
}

/** `project` is a copy of the game, with an addon in it. Returns the figures, in words. */
export async function hearGame(project: string): Promise<string> {
  listExtensions(project);
  expectNoError(await importProject(project));
  expectNoError(await runGodot({ project, args: [], window: false, timeoutSeconds: 300 }));
  const stereo = new Float32Array(Uint8Array.from(readFileSync(join(project, "heard.f32"))).buffer);
  const left = stereo.filter((_, i) => i % 2 === 0);
  const energies = Float64Array.from(left, (sample) => sample ** 2);
  const peak = indexOfMax(energies);
  const direct = sum(energies.subarray(peak - DIRECT_FRAMES, peak + DIRECT_FRAMES));
  const directDb = energyToDb(direct / ((GAME.click / GAME.metres) ** 2 / 2));
  const [, mid] = bandEnergies({ rateHz: GAME.rateHz, channels: [left.subarray(peak)] }, ENGINE_BANDS);
  const seconds = decaySeconds(schroederCurve(mid, 1 / GAME.rateHz), DecayRanges.t30) ?? 0;
  const eyringSeconds = (0.161 * GAME.sideMetres) / (-6 * Math.log(1 - GAME.absorption));
  const figures = `direct sound ${directDb.toFixed(2)} dB from theory; T30 ${seconds.toFixed(2)} s, Eyring ${eyringSeconds.toFixed(2)} s`;
  if (!(Math.abs(directDb) <= BOUNDS.directDb && Math.abs(seconds / eyringSeconds - 1) <= BOUNDS.decayShare))
    throw new UserError(`the addon sounds wrong in Godot: ${figures}.`);
  return figures;
}
