import { existsSync } from "node:fs";
import { isCheckout } from "../paths.ts";
import { ADDON_LIBRARY, buildAddon } from "./cmake.ts";

export function isAddonBuilt(): boolean {
  return existsSync(ADDON_LIBRARY);
}

/** A checkout's addon follows its sources. An installed package's is built once, if it came without this system's library. */
export async function ensureAddon(): Promise<void> {
  if (isCheckout || !isAddonBuilt()) await buildAddon();
}
