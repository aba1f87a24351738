// Which platforms the addon has a library for, and which of a game's files need one.

import { ConfigFile, GDExtensionManager, PackedScene, ResourceLoader } from "../../bindings/generated/godot.ts";
import { fileExists, folderOf, textOfFile } from "../common/files.ts";

const EARSHOT_NAME = /\bEarshot[A-Z]\w*|\bEarshot\.\w/;
const TEXT_FILE = /\.(tscn|tres|gd|cs)$/;

export function hasLibrary(features: string[]): boolean {
  const path = GDExtensionManager.get_loaded_extensions().find((file) => file.endsWith("earshot.gdextension"));
  const config = ConfigFile.make();
  if (!path) return false;
  config.load(path);
  return config.get_section_keys("libraries").some((key) => {
    const file = `${folderOf(path)}${config.get_value("libraries", key)}`;
    const isFor = key.split(".").every((tag) => tag === "single" || features.includes(tag));
    return isFor && fileExists(file);
  });
}

export function usesEarshot(path: string): boolean {
  if (TEXT_FILE.test(path)) return EARSHOT_NAME.test(textOfFile(path));
  const scene = path.endsWith(".scn") ? ResourceLoader.load(path) : null;
  const state = PackedScene.is(scene) ? scene.get_state() : null;
  return Array.from({ length: state?.get_node_count() ?? 0 }, (_, node) => state?.get_node_type(node)).some((type) =>
    EARSHOT_NAME.test(type ?? ""),
  );
}
