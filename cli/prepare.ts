import type { TakeName } from "../analysis/scenario/scenario.ts";
import { ensureAddon } from "../support/build/ensure-addon.ts";
import { ensureGodot } from "../support/setup/godot.ts";

/** Sets up what these takes need, so that a missing tool is named before any long trace. */
export async function prepareTakes(takes: readonly TakeName[]): Promise<void> {
  await ensureGodot();
  if (takes.every((take) => take === "stock")) return;
  await ensureAddon();
}
