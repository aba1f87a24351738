// Godot cannot import shaders without a window, so they are embedded as text and compiled in the game.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/paths.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";
import { constantsInGlsl } from "./constants.ts";
import { layoutsInGlsl } from "./layout-header.ts";

const PROGRAMS = ["reverb", "reflections", "ambience"];
const SHARED = ["buffers", "ray_cast", "trace"];

const sourceOf = (name: string) => join(root, "shaders", `${name}.glsl`);

export const SHADER_SOURCES = [...SHARED, ...PROGRAMS].map(sourceOf);

/** Returns their files, by the names that extension/godot/embedded.h declares. */
export function writeShaders(folder: string, edit: (text: string) => string): Record<string, string> {
  const read = (name: string) => readFileSync(sourceOf(name), "utf8");
  const head = ["#version 450", constantsInGlsl(), layoutsInGlsl()];
  return Object.fromEntries(
    PROGRAMS.map((name) => {
      const file = join(folder, `${name}.glsl`);
      writeIfChanged(file, edit([...head, ...[...SHARED, name].map(read)].join("\n")));
      return [`${name}Shader`, file];
    }),
  );
}
