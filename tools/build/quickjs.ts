// How QuickJS is compiled.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir } from "../paths.ts";
import type { Unit } from "./compiler.ts";
import { HOST_GCC } from "./toolchain.ts";
import { writeIfChanged } from "./write-if-changed.ts";

/**
 * A Map takes its bucket from the low bits of this hash, and those are the same for every small integer, and nearly so
 * for every object. Mixing in the high bits keeps a map of 5,000 ids from being one list.
 */
const MAP_HASH = "return h ^ ctx->hash_seed ^ hash32(tag);";
const MIXED_MAP_HASH = "return (((h ^ ctx->hash_seed) * 0x9e3779b97f4a7c15ull) >> 32) ^ hash32(tag);";

/** The interpreter is one huge function, into which GCC would otherwise not inline even a property's look-up. */
const INLINING = ["large-function-growth=1000", "large-stack-frame-growth=2000", "inline-unit-growth=100"].map(
  (limit) => `--param=${limit}`,
);

export function quickJsUnits(quickJsDir: string, toolchain = HOST_GCC): Unit[] {
  const objectDir = join(cacheDir, "objects");
  const flags = ["-std=gnu11", "-D_GNU_SOURCE", "-DNDEBUG", "-funsigned-char"];
  // A version that hashes in another way is compiled as it is.
  const tuned = join(objectDir, "quickjs.c");
  writeIfChanged(tuned, readFileSync(join(quickJsDir, "quickjs.c"), "utf8").replace(MAP_HASH, MIXED_MAP_HASH));
  return [
    { source: tuned, flags: [...flags, ...(toolchain.isGcc ? INLINING : []), `-I${quickJsDir}`], objectDir },
    ...["dtoa.c", "libregexp.c", "libunicode.c"].map((file) => ({ source: join(quickJsDir, file), flags, objectDir })),
  ];
}
