import { existsSync } from "node:fs";
import { join } from "node:path";
import { addonDir, isCheckout } from "../paths.ts";
import { HOST_LIBRARY } from "../platforms.ts";

export function isAddonBuilt(): boolean {
  return existsSync(join(addonDir, "bin", HOST_LIBRARY));
}

/** A checkout's addon follows its sources. An installed package's is built once, if it came without this system's library. */
export async function ensureAddon(): Promise<void> {
  if (!isCheckout && isAddonBuilt()) return;
  // Loaded late: the commands that only read files need none of the build's packages.
  const { buildAddon } = await import("../../tools/codegen/addon.ts");
  await buildAddon();
}
