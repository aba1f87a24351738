// The files of a release, in the folder that holds it.
import manifest from "../../package.json" with { type: "json" };
import type { Platform } from "../../support/platforms.ts";

export const ZIP_FILE = `earshot-${manifest.version}.zip`;
export const TARBALL_FILE = `${manifest.name}-${manifest.version}.tgz`;
export const SELF_TEST_FOLDER = "self-test";

export const SELF_TESTS: Record<Platform, string> = {
  linux: "self-test-linux",
  windows: "self-test-windows.exe",
  macos: "self-test-macos",
};
