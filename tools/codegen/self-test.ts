import { join } from "node:path";
import type { LibrarySources } from "./addon.ts";
import { cxxUnits, type Unit } from "./compiler.ts";
import { bundleScript, writeEmbedding } from "./embed.ts";
import type { Toolchain } from "./toolchain.ts";

/** What makes a program of a library's own objects, which runs tools/self-test. */
export async function selfTestUnits(sources: LibrarySources, toolchain: Toolchain): Promise<Unit[]> {
  const folder = join(sources.folder, "self-test");
  const { code } = await bundleScript("tools/self-test/main.ts", folder, "self-test");
  // Each of vitest's modules defines the same function, and here they meet.
  const renamed = (file: string, name: string) => cxxUnits([file], [`-DscriptFunctions=${name}`], toolchain);
  return [
    ...(await cxxUnits(["extension/self_test"], sources.bridgeFlags, toolchain)),
    ...(await renamed("extension/node/dsp_functions.cpp", "dspFunctions")),
    ...(await renamed("extension/node/convolution_module.cpp", "convolutionFunctions")),
    writeEmbedding(folder, { selfTestCode: code }, toolchain),
  ];
}
