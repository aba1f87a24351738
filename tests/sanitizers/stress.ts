// Builds extension/stress with the kernels under a sanitizer, and starts its runs.
import { join } from "node:path";
import { buildDir } from "../../support/paths.ts";
import { type RunResult, run } from "../../support/process.ts";
import { buildBinary, cxxUnits, type Unit, withPrecompiled } from "../../tools/codegen/compiler.ts";
import { buildHrtf } from "../../tools/codegen/hrtf.ts";
import { generateLayoutHeader } from "../../tools/codegen/layout-header.ts";

const SANITIZERS = {
  address: ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"],
  // It warns of the fences in readerwriterqueue, which tells it of them in another way.
  thread: ["-fsanitize=thread", "-Wno-tsan"],
};
const SOURCES = [
  "extension/common",
  "extension/dsp",
  "extension/convolution",
  "extension/rays",
  "extension/stress",
  "extension/bridge/inlet.cpp",
];
const STANDARD_HEADERS =
  "algorithm array atomic cmath map memory mutex numeric random span string thread unordered_map vector";
const OPTIONS = {
  UBSAN_OPTIONS: "print_stacktrace=1",
  TSAN_OPTIONS: "halt_on_error=1",
};

export type Sanitizer = keyof typeof SANITIZERS;
export type Stress = (name: string, seed?: number, simd?: "baseline" | "best") => Promise<RunResult>;

/** GCC 12's sanitizers fail where a new kernel scatters the address space. Some containers forbid turning that off. */
async function unscattering(): Promise<string[]> {
  const prefix = ["setarch", "-R"];
  return (await run("env", [...prefix, "true"])).status === 0 ? prefix : [];
}

function withFlags(unit: Unit, flags: string[]): Unit {
  return { ...unit, flags: [...unit.flags, ...flags] };
}

async function unitsUnder(sanitizer: Sanitizer, flags: string[]): Promise<Unit[]> {
  const all = await cxxUnits(SOURCES);
  const isSimd = ({ source }: Unit) => source.endsWith(".simd.cpp");
  const plain = all.filter((unit) => !isSimd(unit)).map((unit) => withFlags(unit, flags));
  const simd = all.filter(isSimd).map((unit) => {
    // The loops over samples cross no thread, and watching them takes longer than all the rest.
    if (sanitizer === "thread" && /extension\/(dsp|convolution)\//.test(unit.source)) return unit;
    // That check would keep every vector in memory.
    return withFlags(unit, [...flags, "-fno-sanitize-address-use-after-scope"]);
  });
  const includes = STANDARD_HEADERS.split(" ").map((name) => `#include <${name}>\n`);
  return [...(await withPrecompiled(includes.join(""), plain)), ...simd];
}

export async function buildStress(sanitizer: Sanitizer): Promise<Stress> {
  generateLayoutHeader();
  const flags = [...SANITIZERS[sanitizer], "-O1", "-g1"];
  const units = await unitsUnder(sanitizer, flags);
  const program = await buildBinary(join(buildDir, `stress-${sanitizer}`), units, flags);
  const [hrtf, prefix] = [await buildHrtf(), await unscattering()];
  return (name, seed = 0, simd = "best") =>
    run("env", [...prefix, program, name, String(seed), hrtf], {
      env: { ...OPTIONS, EARSHOT_SIMD: simd },
      timeoutSeconds: 280,
    });
}
