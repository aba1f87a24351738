// Reads a scenario together with the glTF files or the Godot scene that it names. A scene needs Godot to run.
import type { JSONPath } from "jsonc-parser";
import { readInputText } from "../../support/read-input.ts";
import { UserError } from "../../support/user-error.ts";
import { JsonDocument } from "../scenario/document.ts";
import { LIMITS } from "../scenario/limits.ts";
import { type LoadedAssets, scenarioOf } from "../scenario/load.ts";
import { readGltf } from "../scenario/meshes/gltf.ts";
import { isGltf } from "../scenario/meshes/mesh-file.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { type ScenarioFile, scenarioSchema } from "../scenario/schema.ts";
import { exportScene } from "./export-level.ts";

/** Keys that make no sense for a Godot scene, which has its own position and materials. */
const NOT_WITH_A_SCENE = ["turn_degrees", "offset", "materials", "authored"];

async function loadAssets(document: JsonDocument, file: ScenarioFile): Promise<LoadedAssets> {
  const { geometry } = file;
  const reportedAt = <Result>(path: JSONPath, result: Promise<Result>) =>
    result.catch((error) => (error instanceof UserError ? document.fail(path, error.message) : Promise.reject(error)));
  if (typeof geometry === "object" && !Array.isArray(geometry)) {
    const unused = NOT_WITH_A_SCENE.find((key) => document.has([key]));
    if (unused) document.fail([unused], "it does not apply to a Godot scene.");
    const nodes = [file.sources, file.receivers].flatMap(Object.values).filter((place) => typeof place === "string");
    return {
      scene: await reportedAt(["geometry"], exportScene(document.resolve(geometry.project), geometry.scene, nodes)),
    };
  }
  const named: [JSONPath, string][] =
    typeof geometry === "string"
      ? [[["geometry"], geometry]]
      : geometry.map((entry, index) => [["geometry", index, "file"], entry.type === "mesh" ? entry.file : ""]);
  const meshes: LoadedAssets["meshes"] = new Map();
  for (const [path, name] of named)
    if (isGltf(name)) meshes.set(name, await reportedAt(path, readGltf(document.resolve(name))));
  return { meshes };
}

export async function openScenarioText(text: string, fileName: string): Promise<Scenario> {
  const document = new JsonDocument(fileName, text);
  const file = document.read(scenarioSchema);
  return scenarioOf(document, file, await loadAssets(document, file));
}

export async function openScenario(file: string): Promise<Scenario> {
  return openScenarioText(readInputText(file, LIMITS.scenarioMegabytes), file);
}
