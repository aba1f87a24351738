import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packSofa } from "../../analysis/hrtf/pack.ts";
import { cachedFolder } from "../../support/folders.ts";
import { cacheDir, root } from "../../support/paths.ts";
import { progress } from "../../support/progress.ts";
import { ensureLibraries } from "../../support/setup/libraries.ts";

const RECIPE_FOLDERS = ["analysis/hrtf", "analysis/signal"];

/** The path of the packed KEMAR set, which is made again only when its recipe or its measurements change. */
export async function buildHrtf(): Promise<string> {
  const { kemarSofaFile } = await ensureLibraries();
  const recipe = RECIPE_FOLDERS.flatMap((folder) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`));
  const hash = createHash("sha256").update(readFileSync(kemarSofaFile));
  for (const file of [...recipe.sort(), "ts/shared/hrtf-resource.ts"]) hash.update(readFileSync(join(root, file)));
  const folder = await cachedFolder(join(cacheDir, "hrtf", hash.digest("hex").slice(0, 12)), async (staging) => {
    progress("Packing the KEMAR set");
    writeFileSync(join(staging, "kemar.hrtf"), (await packSofa(kemarSofaFile)).bytes);
  });
  return join(folder, "kemar.hrtf");
}
