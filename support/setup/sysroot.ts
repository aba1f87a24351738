import { readdirSync } from "node:fs";
import { join } from "node:path";

export interface Command {
  program: string;
  args: string[];
  env: Record<string, string>;
}

export function sysrootLibraryDir(sysroot: string): string {
  return join(sysroot, "usr/lib", process.arch === "arm64" ? "aarch64-linux-gnu" : "x86_64-linux-gnu");
}

/** Starts `executable` by the loader of unpacked packages, whose C library may be newer than the system's. */
export function sysrootCommand(sysroot: string, executable: string, moreLibraries: string[] = []): Command {
  const libraries = sysrootLibraryDir(sysroot);
  const loader = readdirSync(libraries).find((name) => name.startsWith("ld-linux")) ?? "ld.so";
  return {
    program: join(libraries, loader),
    args: ["--library-path", [libraries, join(libraries, "pulseaudio"), ...moreLibraries].join(":"), executable],
    env: {},
  };
}

export function softwareVulkanOf(sysroot: string): string {
  const drivers = join(sysroot, "usr/share/vulkan/icd.d");
  return join(drivers, readdirSync(drivers).find((name) => name.startsWith("lvp_icd")) ?? "");
}
