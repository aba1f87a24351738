import { join } from "node:path";
import { findOnPath } from "../process.ts";
import { fetchCondaPackage } from "./conda.ts";
import { PROGRAM_VERSIONS } from "./libraries.ts";

/** The linter of GitHub's workflows. Debian lacks it, so there is none unless it or micromamba is on the PATH. */
export async function findActionlint(): Promise<string | undefined> {
  const onPath = findOnPath("actionlint");
  if (onPath) return onPath;
  const prefix = await fetchCondaPackage("actionlint", PROGRAM_VERSIONS.actionlint);
  return prefix && join(prefix, "bin", "actionlint");
}
