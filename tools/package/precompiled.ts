// Clang spends two thirds of a file's time on the standard headers, and a release compiles each file four times.
import { type Unit, withPrecompiled } from "../codegen/compiler.ts";
import type { Toolchain } from "../codegen/toolchain.ts";

const HEADERS =
  "algorithm array atomic bit chrono cmath cstdint cstring deque functional limits map memory mutex numbers numeric " +
  "optional span stdexcept string string_view unordered_map utility vector";
/** Parsing them costs as much as it saves this many files. */
const LEAST_SHARERS = 8;

export async function withStandardHeaders(units: Unit[], toolchain: Toolchain): Promise<Unit[]> {
  const header = HEADERS.replace(/(\w+) ?/g, "#include <$1>\n");
  const result: Unit[] = [];
  for (const flags of new Set(units.map((unit) => unit.flags.join()))) {
    const group = units.filter((unit) => unit.flags.join() === flags);
    const isWorthIt = group.length >= LEAST_SHARERS && !flags.includes("EARSHOT_ISA");
    result.push(...(isWorthIt ? await withPrecompiled(header, group, toolchain) : group));
  }
  return result;
}
