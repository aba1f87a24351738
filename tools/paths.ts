import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const buildDir = join(root, "build");
export const addonDir = join(root, "addons", "earshot");

/** Downloads and third-party objects, shared by every checkout. */
export const cacheDir = resolve(
  process.env.EARSHOT_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "earshot"),
);

/** Other people's measurements, which some tests read where they are present. */
export const dataDir = resolve(root, process.env.EARSHOT_DATA ?? "../shared/data");
