// Zig's own Mach-O linker takes no list of exports, and would offer our `operator new` to all of Godot. So LLVM's links
// Zig's objects, with Zig's runtime.
import { join } from "node:path";
import { buildDir } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { ensurePrograms } from "../../support/setup/system-packages.ts";
import type { Zig } from "../../support/setup/zig.ts";
import { UserError } from "../../support/user-error.ts";
import type { Toolchain } from "../codegen/toolchain.ts";
import { writeIfChanged } from "../codegen/write-if-changed.ts";
import { OLDEST_MACOS, ZIG_LINK_FLAGS } from "./targets.ts";

export async function machOLinker(zig: Zig, { cxx, isX64 }: Toolchain): Promise<Toolchain["linker"]> {
  await ensurePrograms("ld64.lld-19");
  // Linking nothing makes Zig build its runtime, and say where it is.
  const empty = join(buildDir, "release", "empty.cpp");
  writeIfChanged(empty, "");
  const args = [...cxx.args, ...ZIG_LINK_FLAGS, "-shared", "-v", empty, "-o", `${empty}.dylib`];
  const { output } = await run(cxx.program, args, { env: cxx.env });
  const command = /^zig ld .*-platform_version macos \S+ (\S+) .*$/m.exec(output);
  const archives = command?.[0].split(/ (?=\/|-l)/).filter((word) => word.endsWith(".a")) ?? [];
  if (!command || archives.length === 0) throw new UserError(`Zig did not name its runtime for macOS:\n${output}`);
  return {
    program: "ld64.lld-19",
    env: {},
    args: [
      ...["-arch", isX64 ? "x86_64" : "arm64", "-platform_version", "macos", OLDEST_MACOS, command[1]],
      // The padding is room for the signature that Godot gives an export.
      ...["-dead_strip", "-x", "-S", "-adhoc_codesign", "-headerpad", "1000"],
      // First, so that memcpy and the like are the system's.
      join(zig.libDir, "libc/darwin/libSystem.tbd"),
      ...archives,
    ],
  };
}
