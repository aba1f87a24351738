import { buildAddon } from "./build/addon.ts";
import { progress } from "./process.ts";

await buildAddon();
progress("addons/earshot is ready");
