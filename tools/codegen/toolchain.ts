import type { Command } from "../../support/setup/sysroot.ts";

/** A compiler, and what it compiles for. */
export interface Toolchain {
  /** Tells its objects from another's. This machine's own has none. */
  name?: string;
  c: Command;
  cxx: Command;
  linker: Command;
  isGcc: boolean;
  isX64: boolean;
  format: "elf" | "pe" | "macho";
}

export const HOST_GCC: Toolchain = {
  c: { program: "gcc", args: [], env: {} },
  cxx: { program: "g++", args: [], env: {} },
  linker: { program: "g++", args: ["-pthread", "-Wl,--gc-sections"], env: {} },
  isGcc: true,
  isX64: process.arch === "x64",
  format: "elf",
};
