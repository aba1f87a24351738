// The system's own OpenAL Soft, not Debian testing's: Debian 12's is several times cheaper, and so the harder peer.
import { existsSync } from "node:fs";
import { installPackages } from "../../support/setup/system-packages.ts";

export async function ensureOpenAl(): Promise<void> {
  if (["/usr", "/usr/local"].some((prefix) => existsSync(`${prefix}/include/AL/alext.h`))) return;
  await installPackages(["libopenal-dev"], "the benchmark needs OpenAL Soft and its headers");
}
