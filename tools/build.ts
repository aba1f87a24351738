import { buildAddon } from "../support/build/cmake.ts";
import { progress } from "../support/progress.ts";

await buildAddon();
progress("addons/earshot is ready");
