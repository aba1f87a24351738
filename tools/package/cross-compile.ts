import { cpSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildTargets, presetFolder } from "../../support/build/cmake.ts";
import { LIBRARIES, type Platform } from "../../support/platforms.ts";
import type { Zig } from "../../support/setup/zig.ts";
import { llvm } from "./llvm.ts";
import { PRESETS } from "./targets.ts";

/** Writes a platform's library, and a self-test made of the same objects. */
export async function crossCompile(zig: Zig, platform: Platform, library: string, selfTest: string): Promise<void> {
  const env = { ...zig.env, ZIG: zig.program };
  for (const preset of PRESETS[platform]) await buildTargets(["library", "self-test"], { preset, env });
  const builtNames = { [library]: LIBRARIES[platform], [selfTest]: `self-test${platform === "windows" ? ".exe" : ""}` };
  for (const [output, name] of Object.entries(builtNames)) {
    const parts = PRESETS[platform].map((preset) => join(presetFolder(preset), name));
    mkdirSync(dirname(output), { recursive: true });
    if (parts.length === 1) cpSync(parts[0], output);
    else await llvm("lipo", "-create", ...parts, "-output", output);
  }
}
