import { progress } from "../support/progress.ts";
import { buildAddon } from "./build/addon.ts";

await buildAddon();
progress("addons/earshot is ready");
