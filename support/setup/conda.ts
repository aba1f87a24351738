// Programs that Debian lacks come from conda-forge, into the cache.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir } from "../paths.ts";
import { findOnPath, runChecked } from "../process.ts";
import { progress } from "../progress.ts";

/** The folder that holds the package, or nothing where that takes a micromamba and there is none. */
export async function fetchCondaPackage(name: string, version: string): Promise<string | undefined> {
  const prefix = join(cacheDir, "conda", `${name}-${version}`);
  // A prefix cannot be moved into place, so this marks a whole one.
  const mark = join(prefix, ".complete");
  if (existsSync(mark)) return prefix;
  if (!findOnPath("micromamba")) return undefined;
  progress(`Fetching ${name} ${version} from conda-forge`);
  rmSync(prefix, { recursive: true, force: true });
  const args = [
    "create",
    "--yes",
    "--prefix",
    prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    `${name}=${version}`,
  ];
  await runChecked("micromamba", args, { timeoutSeconds: 1800 });
  writeFileSync(mark, "");
  return prefix;
}
