// Puts the game's bundle in an export, and warns of files that will not load in an export for a platform that the addon has no library for.
import type { ClassDeclaration } from "../bridge/declaration.ts";
import { extend } from "../bridge/script-class.ts";
import { callStatic } from "../bridge/statics.ts";
import { bundlePath, readBundle } from "../game-bundle.ts";
import {
  ConfigFile,
  EditorExportPlatform,
  EditorExportPlugin,
  FileAccess,
  GDExtensionManager,
  PackedScene,
  ResourceLoader,
} from "../generated/godot.ts";

const EARSHOT_NAME = /\bEarshot[A-Z]\w*|\bEarshot\.\w/;
const TEXT_FILE = /\.(tscn|tres|gd|cs)$/;

function hasLibrary(features: string[]): boolean {
  const path = GDExtensionManager.get_loaded_extensions().find((file) => file.endsWith("earshot.gdextension"));
  const config = ConfigFile.make();
  if (!path) return false;
  config.load(path);
  return config.get_section_keys("libraries").some((key) => {
    const file = `${path.replace(/[^/]*$/, "")}${config.get_value("libraries", key)}`;
    const isFor = key.split(".").every((tag) => tag === "single" || features.includes(tag));
    return isFor && callStatic(FileAccess.className, "file_exists", file);
  });
}

function usesEarshot(path: string): boolean {
  if (TEXT_FILE.test(path))
    return EARSHOT_NAME.test(callStatic(FileAccess.className, "get_file_as_string", path) as string);
  const scene = path.endsWith(".scn") ? ResourceLoader.load(path) : null;
  const state = PackedScene.is(scene) ? scene.get_state() : null;
  return Array.from({ length: state?.get_node_count() ?? 0 }, (_, node) => state?.get_node_type(node)).some((type) =>
    EARSHOT_NAME.test(type ?? ""),
  );
}

export class EarshotExportCheck extends extend(EditorExportPlugin) {
  private isSupported = true;

  _get_name(): string {
    return "Earshot";
  }

  _export_begin(features: string[]): void {
    this.isSupported = hasLibrary(features);
    const path = bundlePath();
    if (path) this.addBundle(path);
  }

  /** It is no resource, so Godot would leave it out. */
  private addBundle(path: string): void {
    const bundle = readBundle(path);
    const noLibrary = "Earshot has no library for this platform, so the game's TypeScript will not run there.";
    const fault = "fault" in bundle ? bundle.fault : !this.isSupported && noLibrary;
    if (fault) this.get_export_platform()?.add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Earshot", fault);
    else this.add_file(path, callStatic(FileAccess.className, "get_file_as_bytes", path) as Uint8Array, false);
  }

  _export_file(path: string): void {
    if (this.isSupported || !usesEarshot(path)) return;
    this.get_export_platform()?.add_message(
      EditorExportPlatform.EXPORT_MESSAGE_WARNING,
      "Earshot",
      `${path} uses Earshot's classes, and Earshot has no library for this platform, so it will not work there. ` +
        "Stock players with earshot/adopt_players work everywhere.",
    );
  }
}

export const exportCheckDeclaration: ClassDeclaration<EarshotExportCheck> = {
  name: "EarshotExportCheck",
  doc: "",
  isInternal: true,
  overrides: {
    _get_name: { result: "String" },
    _export_begin: { parameters: [{ name: "features", type: "PackedStringArray" }] },
    _export_file: { parameters: [{ name: "path", type: "String" }] },
  },
};
