// Builds extension/stress with the kernels under a sanitizer, and starts its runs.

import { buildHrtf, buildTarget } from "../../support/build/cmake.ts";
import { type RunResult, run } from "../../support/process.ts";

const OPTIONS = {
  UBSAN_OPTIONS: "print_stacktrace=1",
  TSAN_OPTIONS: "halt_on_error=1",
};

export type Sanitizer = "address" | "thread";
export type Stress = (name: string, seed?: number, simd?: "baseline" | "best") => Promise<RunResult>;

/** GCC 12's sanitizers fail where a new kernel scatters the address space. Some containers forbid turning that off. */
async function unscattering(): Promise<string[]> {
  const prefix = ["setarch", "-R"];
  return (await run("env", [...prefix, "true"])).status === 0 ? prefix : [];
}

export async function buildStress(sanitizer: Sanitizer): Promise<Stress> {
  const program = await buildTarget("stress", { preset: `sanitize-${sanitizer}` });
  const [hrtf, prefix] = [await buildHrtf(), await unscattering()];
  return (name, seed = 0, simd = "best") =>
    run("env", [...prefix, program, name, String(seed), hrtf], {
      env: { ...OPTIONS, EARSHOT_SIMD: simd },
      timeoutSeconds: 280,
    });
}
