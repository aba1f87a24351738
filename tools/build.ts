import { buildAddon } from "./build/addon.ts";
import { progress } from "./progress.ts";

await buildAddon();
progress("addons/earshot is ready");
