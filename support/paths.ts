import { join, resolve } from "node:path";
import { root } from "./places.mjs";

export { cacheDir, isCheckout, root } from "./places.mjs";

export const buildDir = join(root, "build");
export const addonDir = join(root, "addons", "earshot");

/** Other people's measurements, which some tests read where they are present. */
export const dataDir = resolve(root, process.env.EARSHOT_DATA ?? "../shared/data");
