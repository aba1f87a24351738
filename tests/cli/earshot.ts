import { join } from "node:path";
import { root } from "../../support/paths.ts";
import { type RunResult, run } from "../../support/process.ts";

/** Runs the command as a user would. */
export function earshot(args: string[], env: Record<string, string> = {}): Promise<RunResult> {
  return run(process.execPath, [join(root, "bin", "earshot.mjs"), ...args], { env, timeoutSeconds: 280 });
}
