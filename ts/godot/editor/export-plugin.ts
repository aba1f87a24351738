// Puts the game's bundle in an export, and warns of what will not work on its platform.

import type { ClassDeclaration } from "../../bindings/declaration.ts";
import { EditorExportPlatform, EditorExportPlugin } from "../../bindings/generated/godot.ts";
import { extend } from "../../bindings/script-class.ts";
import { bytesOfFile } from "../common/files.ts";
import { bundlePath, readBundle } from "../runtime/game-bundle.ts";
import { hasLibrary, usesEarshot } from "./portability.ts";

export class EarshotExportPlugin extends extend(EditorExportPlugin) {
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
    else this.add_file(path, bytesOfFile(path), false);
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

export const exportPluginDeclaration: ClassDeclaration<EarshotExportPlugin> = {
  name: "EarshotExportPlugin",
  doc: "",
  isInternal: true,
  overrides: {
    _get_name: { result: "String" },
    _export_begin: { parameters: [{ name: "features", type: "PackedStringArray" }] },
    _export_file: { parameters: [{ name: "path", type: "String" }] },
  },
};
