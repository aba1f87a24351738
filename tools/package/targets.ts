// What a release runs on. The files in cmake/toolchains compile for it, and inspect.ts checks that they did.
import type { Platform } from "../../support/platforms.ts";

export const OLDEST_GLIBC = "2.28";
export const OLDEST_MACOS = "11.0";

/** Of CMakePresets.json. A macOS file holds the code of two. */
export const PRESETS: Record<Platform, string[]> = {
  linux: ["linux"],
  windows: ["windows"],
  macos: ["macos-arm64", "macos-x86_64"],
};
