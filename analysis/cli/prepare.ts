import { ensureAddon } from "../../tools/install/ready-addon.ts";
import { ensureGodot } from "../../tools/setup/godot.ts";
import type { TakeName } from "../scenario/scenario.ts";

/** Sets up what these takes need, so that a missing tool is named before any long trace. */
export async function prepareTakes(takes: readonly TakeName[]): Promise<void> {
  await ensureGodot();
  if (takes.every((take) => take === "stock")) return;
  await ensureAddon();
}
