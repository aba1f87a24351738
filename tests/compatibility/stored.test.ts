// What users stored with a release opens whole today.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openScenario } from "../../analysis/capture/open-scenario.ts";
import { inScratchFolder } from "../../support/folders.ts";
import { root } from "../../support/paths.ts";
import { expectKept } from "./changes.ts";
import { earshot, runScript, setUpProject } from "./checkout.ts";
import { CHECKSUM_FILE, checksumsOf, RELEASES } from "./facts.ts";
import { scenarioFacts } from "./scenario-facts.ts";

describe.each(RELEASES)("what $version stored", ({ version, folder }) => {
  // A rename across the repository would otherwise change the evidence along with the code.
  it("is as that release left it", () => {
    expect(checksumsOf(folder)).toBe(readFileSync(join(folder, CHECKSUM_FILE), "utf8"));
  });

  it("opens in Godot with every value, and again once it has been saved anew", () =>
    inScratchFolder("compatibility", async (project) => {
      await setUpProject(root, join(folder, "project"), project);
      for (const round of ["as released", "saved anew"]) {
        const { facts, complaints } = await runScript(project, "read");
        expect(complaints, round).toEqual([]);
        expectKept(folder, "project", facts);
      }
    }));

  it("gives the same scenarios", async () => {
    expectKept(folder, "scenarios", await scenarioFacts(join(folder, "scenarios"), openScenario));
  });

  it("lets an update tell the release's files from those that the user edited", () =>
    inScratchFolder("compatibility", async (project) => {
      const addon = join(project, "addons/earshot");
      cpSync(join(folder, "project/project.godot"), join(project, "project.godot"));
      cpSync(join(folder, "installed/.installed.json"), join(addon, ".installed.json"));
      cpSync(join(folder, "installed/README.txt"), join(addon, "README.md"));
      writeFileSync(join(addon, "LICENSE"), "edited");
      const result = JSON.parse(await earshot(root, "install", project, "--json"));
      expect(result).toMatchObject({ previous_version: version, backup: { files: ["LICENSE"] } });
    }));
});
