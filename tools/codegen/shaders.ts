// Godot cannot import shaders without a window, so they are embedded as text and compiled in the game.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/paths.ts";
import { layoutsInGlsl } from "./layout-header.ts";
import { writeIfChanged } from "./write-if-changed.ts";

const PROGRAMS = ["late", "chains", "sky"];
const SHARED = ["buffers", "cast", "walk"];

/** Returns their files, by the names that extension/bridge/embedded.h declares. */
export function writeShaders(folder: string, edit = (text: string) => text): Record<string, string> {
  const read = (name: string) => readFileSync(join(root, "shaders", `${name}.glsl`), "utf8");
  return Object.fromEntries(
    PROGRAMS.map((name) => {
      const file = join(folder, `${name}.glsl`);
      writeIfChanged(file, edit(["#version 450", layoutsInGlsl(), ...[...SHARED, name].map(read)].join("\n")));
      return [`${name}Shader`, file];
    }),
  );
}
