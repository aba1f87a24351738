import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addonDir, buildDir, root } from "../../support/paths.ts";
import { HOST_LIBRARY } from "../../support/platforms.ts";
import { ensureLibraries } from "../../support/setup/libraries.ts";
import { UserError } from "../../support/user-error.ts";
import { buildBinary, cxxUnits, type Unit } from "./compiler.ts";
import { bundleScript, writeEmbedding } from "./embed.ts";
import { generateSources } from "./generate.ts";
import { buildHrtf } from "./hrtf.ts";
import { writeLicences } from "./licences.ts";
import { quickJsUnits } from "./quickjs.ts";
import { writeShaders } from "./shaders.ts";
import { HOST_GCC, type Toolchain } from "./toolchain.ts";
import { writeIfChanged } from "./write-if-changed.ts";

/** What goes into a library. Tests build one of their own, with more script classes in it. */
export interface LibraryRecipe {
  name: string;
  mainEntry: string;
  simulationEntry: string;
  output: string;
  editShader?(text: string): string;
}

/** What is the same for every system. */
export interface LibrarySources {
  folder: string;
  /** Files, by the names that extension/bridge/embedded.h declares. */
  embedded: Record<string, string>;
  quickJsDir: string;
  /** For C++ that includes QuickJS's or Godot's header. */
  bridgeFlags: string[];
}

export const ADDON: LibraryRecipe = {
  name: "addon",
  mainEntry: "ts/godot/main.ts",
  simulationEntry: "ts/godot/simulation-main.ts",
  output: join(addonDir, "bin", HOST_LIBRARY),
};

export async function prepareSources(recipe: LibraryRecipe): Promise<LibrarySources> {
  if (process.platform !== "linux")
    throw new UserError(
      "the addon builds on Linux only. Here, install a release's tarball or zip, which has it built.",
    );
  const { quickJsDir } = await ensureLibraries();
  const godotHeaders = await generateSources();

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
  return { folder, embedded, quickJsDir, bridgeFlags: ["-isystem", quickJsDir, "-isystem", godotHeaders] };
}

export async function libraryUnits(sources: LibrarySources, toolchain: Toolchain): Promise<Unit[]> {
  const kernels = ["extension/common", "extension/rays", "extension/dsp", "extension/convolution"];
  return [
    ...quickJsUnits(sources.quickJsDir, toolchain),
    ...(await cxxUnits(kernels, [], toolchain)),
    ...(await cxxUnits(["extension/bridge"], sources.bridgeFlags, toolchain)),
    writeEmbedding(sources.folder, sources.embedded, toolchain),
  ];
}

/** For this machine, with its own compiler. */
export async function buildLibrary(recipe: LibraryRecipe, prepared?: LibrarySources): Promise<void> {
  const units = await libraryUnits(prepared ?? (await prepareSources(recipe)), HOST_GCC);
  // One exported symbol and a private C++ runtime, or other addons' copies clash with ours.
  await buildBinary(recipe.output, units, [
    "-shared",
    "-static-libstdc++",
    "-static-libgcc",
    "-Wl,--no-undefined",
    `-Wl,--version-script=${join(root, "extension/bridge/exports.map")}`,
  ]);
}

export function copyChangelog(folder: string): void {
  writeIfChanged(join(folder, "CHANGELOG.md"), readFileSync(join(root, "CHANGELOG.md")));
}

/** Makes `addons/earshot` complete. The library comes last, so where it is, all is. */
export async function buildAddon(): Promise<void> {
  const sources = await prepareSources(ADDON);
  copyChangelog(addonDir);
  await writeLicences(addonDir, Object.values(sources.embedded));
  await buildLibrary(ADDON, sources);
}
