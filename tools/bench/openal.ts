// The system's own OpenAL Soft, not Debian testing's: Debian 12's is several times cheaper, and so the harder peer.
import { existsSync } from "node:fs";
import { findOnPath, progress, runChecked } from "../process.ts";
import { UserError } from "../user-error.ts";

const PACKAGE = "libopenal-dev";

export async function ensureOpenAl(): Promise<void> {
  if (["/usr", "/usr/local"].some((prefix) => existsSync(`${prefix}/include/AL/alext.h`))) return;
  if (!findOnPath("apt-get") || process.getuid?.() !== 0) {
    throw new UserError(`the benchmark needs OpenAL Soft and its headers. On Debian: sudo apt-get install ${PACKAGE}`);
  }
  progress(`Installing ${PACKAGE}`);
  const options = { env: { DEBIAN_FRONTEND: "noninteractive" }, timeoutSeconds: 900 };
  await runChecked("apt-get", ["update"], options);
  await runChecked(
    "apt-get",
    ["install", "-y", "--no-install-recommends", "-oDPkg::Lock::Timeout=300", PACKAGE],
    options,
  );
}
