// `npm start`: a few scenes in Godot, beside the reference and the stock player. It sets up and builds what it needs.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { openScenario } from "../analysis/capture/open-scenario.ts";
import { LEGEND, NEXT_STEPS, sceneResultText, verdictOf } from "../analysis/report/first-run/figures.ts";
import { firstRunHtml } from "../analysis/report/first-run/html.ts";
import { textTable } from "../analysis/report/table.ts";
import { testSceneFile } from "../analysis/scenario/test-scenes.ts";
import { FIRST_RUN_SCENES, runScene, type SceneResult } from "../analysis/validation/first-run.ts";
import { prepareTakes } from "../cli/prepare.ts";
import { runProgram } from "../cli/run.ts";
import { checkOutputs, writeOutput } from "../support/write-output.ts";

async function start({ out }: { out: string }): Promise<void> {
  const scenarios = await Promise.all(FIRST_RUN_SCENES.map(({ name }) => openScenario(testSceneFile(name))));
  const report = join(out, "report.html");
  checkOutputs({ "--out": report });
  await prepareTakes(["omni"]);
  console.log(
    `\nFiring a shot in ${FIRST_RUN_SCENES.length} scenes, which takes a minute or two.\n${LEGEND.replaceAll(". ", ".\n")}\n`,
  );
  const results: SceneResult[] = [];
  for (const [index, scene] of FIRST_RUN_SCENES.entries()) {
    results.push(await runScene(scene, scenarios[index]));
    console.log(sceneResultText(results[index]));
  }
  writeOutput(report, firstRunHtml(results));
  console.log(`${verdictOf(results)}\nHear the scenes in ${pathToFileURL(resolve(report))}\n`);
  console.log(`Next:\n${textTable(NEXT_STEPS).replace(/^/gm, "  ")}`);
  if (!results.every(({ comparison }) => comparison.passed)) process.exitCode = 1;
}

await runProgram(
  new Command("npm start --")
    .description("capture a few scenes in Godot, beside the reference and the stock player, and write a page of them")
    .option("--out <folder>", "the folder for report.html", "out")
    .action(start),
);
