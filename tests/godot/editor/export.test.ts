import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { recordMovie } from "../../../analysis/capture/movie.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { type GodotRun, runGodot } from "../../../support/godot/run.ts";
import { HOST_LIBRARY } from "../../../support/platforms.ts";
import type { Command } from "../../../support/setup/sysroot.ts";
import { exportGame, exportProject } from "../exported.ts";
import { inProject, levelDb, outcomeOf, recordScript } from "../godot.ts";

const QUITS = 50;
const folder = mkdtempSync(join(tmpdir(), "earshot-export-"));
let game: Command;

beforeAll(async () => {
  await buildAddon();
  game = await inProject({}, (project) => exportGame(project, folder));
});
afterAll(() => rmSync(folder, { recursive: true }));

async function expectCleanQuits(where: Pick<GodotRun, "project" | "game">): Promise<void> {
  for (let quit = 0; quit < QUITS; quit++) {
    const args = ["--verbose", "--max-fps", "200", "--", "editor/quitting", `${(quit % 10) * 3}`];
    const { output, status } = await runGodot({ ...where, args, window: false, timeoutSeconds: 60 });
    const { complaints, reports } = outcomeOf(output);
    expect({ status, complaints, voices: reports.voices }, output).toEqual({ status: 0, complaints: [], voices: 3 });
    expect(output).not.toMatch(/Orphan|unclaimed/);
  }
}

test.concurrent("50 quits in mid-sound from the editor binary are clean", () =>
  inProject({}, (project) => expectCleanQuits({ project })));

test.concurrent("50 quits in mid-sound from an export are clean", () => expectCleanQuits({ project: folder, game }));

test("an export, alone in its folder, makes the same samples", async () => {
  expect(readdirSync(folder).sort()).toEqual(["game", "game.pck", HOST_LIBRARY]);
  const { audio, log } = await recordMovie({
    project: folder,
    game,
    args: ["--", "adoption/adoption"],
    timeoutSeconds: 200,
  });
  expect(outcomeOf(log).complaints, log).toEqual([]);
  const inEditor = await recordScript("adoption/adoption");
  expect(levelDb(audio)).toBeGreaterThan(0);
  expect(Buffer.from(audio.channels[0].buffer).equals(Buffer.from(inEditor.audio.channels[0].buffer))).toBe(true);
});

test("where the library is missing, a game that adopts its players sounds as stock", async () => {
  const settings = { "earshot/adopt_players": true };
  const prepare = (project: string) => rmSync(join(project, "addons/earshot/bin"), { recursive: true });
  const stock = await recordScript("editor/stock_game");
  expect(levelDb((await recordScript("editor/stock_game", { settings })).audio)).toBeLessThan(levelDb(stock.audio) - 6);
  expect((await recordScript("editor/stock_game", { settings, prepare })).audio).toEqual(stock.audio);
});

test("an export to a platform with no library warns of the files that use Earshot's classes", async () => {
  const logs = await inProject({}, async (project) => {
    const pack = (platform: string) =>
      exportProject(project, platform, ["--export-pack", "Game", join(project, "a.pck")]);
    return { windows: await pack("Windows Desktop"), linux: await pack("Linux") };
  });
  expect(logs.windows).toMatch(
    /res:\/\/fixtures\/fixture\.gd uses Earshot's classes, and Earshot has no library for this platform/,
  );
  expect(logs.windows).not.toMatch(/stock_game\.gd uses/);
  expect(logs.linux).not.toMatch(/uses Earshot's classes/);
});
