import { join } from "node:path";
import { root } from "../../tools/paths.ts";

/** The spaces of the test range. */
export const RANGE = ["bathroom", "window-room", "corridor", "hall", "yard"] as const;

export function rangeFile(name: (typeof RANGE)[number]): string {
  return join(root, "scenarios", `${name}.json`);
}
