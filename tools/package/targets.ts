// What the release is compiled for, and how each system's linker makes a library with one exported symbol.
import { join } from "node:path";
import { root } from "../../support/paths.ts";
import { LIBRARIES, type Platform } from "../../support/platforms.ts";
import type { Zig } from "../../support/setup/zig.ts";
import type { Toolchain } from "../codegen/toolchain.ts";

export const OLDEST_GLIBC = "2.28";
export const OLDEST_MACOS = "11.0";

/** A macOS file holds the code of two targets. */
export const TARGETS: Record<Platform, string[]> = {
  linux: [`x86_64-linux-gnu.${OLDEST_GLIBC}`],
  windows: ["x86_64-windows-gnu"],
  macos: [`aarch64-macos.${OLDEST_MACOS}`, `x86_64-macos.${OLDEST_MACOS}`],
};

const exportsFile = (ending: string) => join(root, `extension/bridge/exports.${ending}`);

/** Zig builds its C++ runtime once for each set of these. */
export const ZIG_LINK_FLAGS = ["-O2", "-s"];

export const LIBRARY_FLAGS: Record<Platform, string[]> = {
  linux: ["-shared", "-Wl,-z,defs", `-Wl,--version-script=${exportsFile("map")}`, `-Wl,-soname,${LIBRARIES.linux}`],
  windows: ["-shared", exportsFile("def")],
  macos: ["-dylib", "-exported_symbol", "_earshot_init", "-install_name", `@rpath/${LIBRARIES.macos}`],
};

export function zigToolchain({ program, env, version }: Zig, target: string): Toolchain {
  // Only the SIMD files may fuse a product with a sum. On arm64 Clang would everywhere, and break ties in other ways.
  const args = ["-target", target, "-g0", "-ffp-contract=off"];
  return {
    name: `${target}-zig-${version}`,
    c: { program, args: ["cc", ...args], env },
    cxx: { program, args: ["c++", ...args], env },
    linker: { program, args: ["c++", ...args, ...ZIG_LINK_FLAGS, "-pthread", "-Wl,--gc-sections"], env },
    isGcc: false,
    isX64: target.startsWith("x86_64"),
    format: target.includes("windows") ? "pe" : target.includes("macos") ? "macho" : "elf",
  };
}
