// The places that are needed before any TypeScript can run.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** npm leaves the lock file out of a package, from a tarball and from git alike. */
export const isCheckout = existsSync(join(root, "package-lock.json"));

/** Downloads and third-party objects, shared by every checkout. */
export const cacheDir = resolve(
  process.env.EARSHOT_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "earshot"),
);
