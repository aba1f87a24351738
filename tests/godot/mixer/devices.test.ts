import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runGodot } from "../../../support/godot/run.ts";
import { runChecked } from "../../../support/process.ts";
import { inProject, outcomeOf } from "../godot.ts";

test("players and a convolution keep their level and pitch as the device changes its rate, and shots finish", async () => {
  const { reports, complaints, log } = await inProject({}, async (project) => {
    const [card, config] = ["card.so", "alsa.conf"].map((name) => join(project, name));
    await runChecked("gcc", ["-shared", "-fPIC", fileURLToPath(new URL("sound-card.c", import.meta.url)), "-o", card]);
    writeFileSync(config, "pcm.default { type null }\n");
    const env = { LD_PRELOAD: card, ALSA_CONFIG_PATH: config, CARD_RATE: "48000" };
    const args = ["--audio-driver", "ALSA", "--max-fps", "60", "--", "mixer/devices"];
    return outcomeOf((await runGodot({ project, args, env, window: false, timeoutSeconds: 120 })).output);
  });
  expect(complaints, log).toEqual([]);
  const atUnitSize = expect.closeTo(0.1 * Math.SQRT1_2, 2);
  const heard = { earshot: atUnitSize, adopted: atUnitSize, convolved: expect.closeTo(0.05, 2), finished: 2 };
  expect(reports).toEqual({ 48000: heard, 384000: heard, 8000: heard, 44100: heard });
});
