// How QuickJS is compiled.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir } from "../../support/paths.ts";
import type { Unit } from "./compiler.ts";
import { HOST_GCC } from "./toolchain.ts";
import { writeIfChanged } from "./write-if-changed.ts";

/**
 * A Map takes its bucket from the low bits of this hash, and those are the same for every small integer, and nearly so
 * for every object. Mixing in the high bits keeps a map of 5,000 ids from being one list.
 */
const MAP_HASH = "return h ^ ctx->hash_seed ^ hash32(tag);";
const MIXED_MAP_HASH = "return (((h ^ ctx->hash_seed) * 0x9e3779b97f4a7c15ull) >> 32) ^ hash32(tag);";

/** A runtime keeps one thread's stack, and has no function with which threads could take turns in mid-call. */
const SWAP_STACK = `
void JS_SwapStack(JSRuntime *rt, void *words[4]) {
    void *before[] = {rt->current_stack_frame, rt->parent_promise, (void *)rt->stack_top, (void *)rt->stack_size};
    rt->current_stack_frame = words[0];
    rt->parent_promise = words[1];
    rt->stack_top = (uintptr_t)words[2];
    JS_SetMaxStackSize(rt, (size_t)words[3]);
    memcpy(words, before, sizeof before);
}
`;

/** The interpreter is one huge function, into which GCC would otherwise not inline even a property's look-up. */
const INLINING = ["large-function-growth=1000", "large-stack-frame-growth=2000", "inline-unit-growth=100"].map(
  (limit) => `--param=${limit}`,
);

export function quickJsUnits(quickJsDir: string, toolchain = HOST_GCC): Unit[] {
  const objectDir = join(cacheDir, "objects");
  const flags = ["-std=gnu11", "-D_GNU_SOURCE", "-DNDEBUG", "-funsigned-char"];
  const patched = join(objectDir, "quickjs-patched.c");
  // A version that hashes in another way keeps its way.
  const code = readFileSync(join(quickJsDir, "quickjs.c"), "utf8").replace(MAP_HASH, MIXED_MAP_HASH);
  writeIfChanged(patched, code + SWAP_STACK);
  return [
    { source: patched, flags: [...flags, ...(toolchain.isGcc ? INLINING : []), `-I${quickJsDir}`], objectDir },
    ...["dtoa.c", "libregexp.c", "libunicode.c"].map((file) => ({ source: join(quickJsDir, file), flags, objectDir })),
  ];
}
