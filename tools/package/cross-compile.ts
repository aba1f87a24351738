import { cpSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildDir } from "../../support/paths.ts";
import { LIBRARIES, type Platform } from "../../support/platforms.ts";
import type { Zig } from "../../support/setup/zig.ts";
import { type LibrarySources, libraryUnits } from "../codegen/addon.ts";
import { buildBinary, type Unit } from "../codegen/compiler.ts";
import { selfTestUnits } from "../codegen/self-test.ts";
import { SELF_TESTS } from "./layout.ts";
import { llvm } from "./llvm.ts";
import { machOLinker } from "./mach-o-linker.ts";
import { withStandardHeaders } from "./precompiled.ts";
import { LIBRARY_FLAGS, TARGETS, zigToolchain } from "./targets.ts";

export interface Binaries {
  library: string;
  selfTest: string;
}

async function buildTarget(zig: Zig, sources: LibrarySources, platform: Platform, target: string): Promise<Binaries> {
  const toolchain = zigToolchain(zig, target);
  if (platform === "macos") toolchain.linker = await machOLinker(zig, toolchain);
  const link = (name: string, units: Unit[], flags: string[]) =>
    buildBinary(join(buildDir, "release", target, name), units, flags, toolchain);
  const units = await withStandardHeaders(await libraryUnits(sources, toolchain), toolchain);
  return {
    library: await link(LIBRARIES[platform], units, LIBRARY_FLAGS[platform]),
    selfTest: await link(SELF_TESTS[platform], [...units, ...(await selfTestUnits(sources, toolchain))], []),
  };
}

/** Writes a platform's library, and a self-test made of the same objects. */
export async function crossCompile(
  zig: Zig,
  sources: LibrarySources,
  platform: Platform,
  into: Binaries,
): Promise<void> {
  const built: Binaries[] = [];
  for (const target of TARGETS[platform]) built.push(await buildTarget(zig, sources, platform, target));
  for (const kind of ["library", "selfTest"] as const) {
    const parts = built.map((binaries) => binaries[kind]);
    mkdirSync(dirname(into[kind]), { recursive: true });
    if (parts.length === 1) cpSync(parts[0], into[kind]);
    else await llvm("lipo", "-create", ...parts, "-output", into[kind]);
  }
}
