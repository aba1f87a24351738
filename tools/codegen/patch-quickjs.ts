// Earshot's two changes to quickjs.c.
import { UserError } from "../../support/user-error.ts";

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

/** The added function needs no check here: it does not compile where the runtime's fields have changed. */
export function patchQuickJs(code: string): string {
  const parts = code.split(MAP_HASH);
  if (parts.length !== 2)
    throw new UserError(
      `the patch of QuickJS does not apply: quickjs.c has "${MAP_HASH}" ${parts.length - 1} times, not once. ` +
        "Use the version that cmake/dependencies.json states, or mend tools/codegen/patch-quickjs.ts.",
    );
  return parts.join(MIXED_MAP_HASH) + SWAP_STACK;
}
