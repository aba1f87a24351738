import { createRequire } from "node:module";
import { join } from "node:path";
import { buildDir, root } from "../../support/paths.ts";
import type { Kernels } from "../../ts/acoustics/kernels.ts";
import { buildBinary, cxxUnits } from "./compiler.ts";
import { generateLayoutHeader } from "./layout-header.ts";

/** Builds and loads a Node-API module that exports the `scriptFunctions()` defined among `paths`. */
export async function loadNodeModule<Exports>(name: string, paths: string[]): Promise<Exports> {
  generateLayoutHeader();
  const headers = join(root, "node_modules/node-api-headers/include");
  const units = [
    ...(await cxxUnits(["extension/common", ...paths])),
    ...(await cxxUnits(["extension/node/module.cpp"], ["-isystem", headers])),
  ];
  return createRequire(import.meta.url)(await buildBinary(join(buildDir, `${name}.node`), units, ["-shared"]));
}

export function loadRayKernels(): Promise<Kernels> {
  return loadNodeModule<Kernels>("rays", ["extension/rays", "extension/node/rays_module.cpp"]);
}
