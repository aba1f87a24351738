import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { bundleScript, type System, writeEmbedding } from "./embed.ts";
import { SHADER_SOURCES, writeShaders } from "./shaders.ts";

/** With these, tests build libraries that have other scripts, or a shader with `--replace` changed to `--with`. */
const OPTIONS = {
  main: { type: "string", default: "ts/godot/main.ts" },
  simulation: { type: "string", default: "ts/godot/simulation-main.ts" },
  replace: { type: "string", default: "" },
  with: { type: "string", default: "" },
} as const;

/** Embeds a library's scripts, shaders and HRTF set. */
export default async function embedResources(
  source: string,
  system: System,
  hrtf: string,
  ...args: string[]
): Promise<string[]> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const folder = dirname(source);
  const [main, simulation, game] = await Promise.all([
    bundleScript(values.main, folder, "main"),
    bundleScript(values.simulation, folder, "simulation"),
    bundleScript("ts/scripting/main.ts", folder, "game"),
  ]);
  const files = {
    mainCode: main.code,
    mainSourceMap: main.map,
    simulationCode: simulation.code,
    simulationSourceMap: simulation.map,
    gameCode: game.code,
    hrtf,
    ...writeShaders(folder, (text) => text.replace(values.replace, values.with)),
  };
  writeEmbedding(source, files, system);
  return [...main.inputs, ...simulation.inputs, ...game.inputs, ...SHADER_SOURCES];
}
