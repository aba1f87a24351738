import { join } from "node:path";
import { addonDir, buildDir, root } from "../paths.ts";
import { ensureLibraries } from "../setup/libraries.ts";
import { UserError } from "../user-error.ts";
import { generateBindings } from "./bindings.ts";
import { buildBinary, cxxUnits } from "./compiler.ts";
import { bundleScript, writeEmbedding } from "./embed.ts";
import { generateGameTypings } from "./game-typings.ts";
import { dumpGodotApi } from "./godot-api.ts";
import { buildHrtf } from "./hrtf.ts";
import { generateLayoutHeader } from "./layout-header.ts";
import { quickJsUnits } from "./quickjs.ts";
import { writeShaders } from "./shaders.ts";

export const LIBRARY_NAME = `libearshot.linux.${process.arch === "x64" ? "x86_64" : process.arch}.so`;

/** What goes into a library. Tests build one of their own, with more script classes in it. */
export interface LibraryRecipe {
  name: string;
  mainEntry: string;
  simulationEntry: string;
  output: string;
  editShader?(text: string): string;
}

export async function buildLibrary(recipe: LibraryRecipe): Promise<void> {
  if (process.platform !== "linux") throw new UserError("the addon builds on Linux only.");
  const { quickJsDir } = await ensureLibraries();
  const { folder: godotHeaders, api } = await dumpGodotApi();
  generateBindings(api);
  await generateGameTypings(api);
  generateLayoutHeader();

  const folder = join(buildDir, recipe.name);
  const main = await bundleScript(recipe.mainEntry, folder, "main");
  const simulation = await bundleScript(recipe.simulationEntry, folder, "simulation");
  const embedded = {
    mainCode: main.code,
    mainSourceMap: main.map,
    simulationCode: simulation.code,
    simulationSourceMap: simulation.map,
    gameCode: (await bundleScript("ts/game/main.ts", folder, "game")).code,
    hrtf: await buildHrtf(),
    ...writeShaders(folder, recipe.editShader),
  };
  const units = [
    ...quickJsUnits(quickJsDir),
    ...(await cxxUnits(["extension/common", "extension/rays", "extension/dsp", "extension/convolution"])),
    ...(await cxxUnits(["extension/bridge"], ["-isystem", quickJsDir, "-isystem", godotHeaders])),
    { source: writeEmbedding(folder, embedded), flags: ["-std=c++20"], alsoReads: Object.values(embedded) },
  ];
  // One exported symbol and a private C++ runtime, or other addons' copies clash with ours.
  await buildBinary(recipe.output, units, [
    "-shared",
    "-static-libstdc++",
    "-static-libgcc",
    "-Wl,--no-undefined",
    `-Wl,--version-script=${join(root, "extension/bridge/exports.map")}`,
  ]);
}

/** Makes `addons/earshot` complete. */
export function buildAddon(): Promise<void> {
  return buildLibrary({
    name: "addon",
    mainEntry: "ts/godot/main.ts",
    simulationEntry: "ts/godot/simulation-main.ts",
    output: join(addonDir, "bin", LIBRARY_NAME),
  });
}
