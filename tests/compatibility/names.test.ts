// Every name that a release documented still exists, with its type and its default.
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { inScratchFolder } from "../../support/folders.ts";
import { root } from "../../support/paths.ts";
import { expectKept } from "./changes.ts";
import { runScript, setUpProject } from "./checkout.ts";
import { environmentFacts, jsonFacts, optionFacts } from "./command-facts.ts";
import { compatibilityDir, type Facts, RELEASES } from "./facts.ts";
import { schemaFacts } from "./schema-facts.ts";

function expectKeptSinceEachRelease(part: string, today: Facts): void {
  expect(RELEASES).not.toEqual([]);
  for (const { folder } of RELEASES) expectKept(folder, part, today);
}

describe("the names of every release", () => {
  it("keeps classes, members, settings, presets and the keys of results", () =>
    inScratchFolder("compatibility", async (project) => {
      await setUpProject(root, join(compatibilityDir, "authored/project"), project);
      const { facts, complaints } = await runScript(project, "names");
      expect(complaints).toEqual([]);
      expectKeptSinceEachRelease("addon", facts);
    }));

  it("keeps the keys of scenarios and banks", () => {
    expectKeptSinceEachRelease("schemas", schemaFacts(root));
  });

  it("keeps subcommands, options and npm scripts", async () => {
    expectKeptSinceEachRelease("options", await optionFacts(root));
  });

  it("keeps environment variables", () => {
    expectKeptSinceEachRelease("environment", environmentFacts(root));
  });

  it.each(RELEASES)("keeps the keys that --json printed in $version, and compiles its game", async ({ folder }) => {
    expectKept(folder, "json", await jsonFacts(root, join(folder, "project")));
  });
});
