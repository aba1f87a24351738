import { progress } from "../support/progress.ts";
import { buildAddon } from "./codegen/addon.ts";

await buildAddon();
progress("addons/earshot is ready");
