// The addon's simulation script, which adds the count of its heap's allocations to the statistics.
import "../../ts/godot/simulation-main.ts";
import type { TickReply } from "../../ts/acoustics/simulation.ts";
import { native, setHooks } from "../../ts/bindings/native.ts";

const { tick } = (globalThis as unknown as { hooks: { tick(request: unknown): TickReply } }).hooks;

setHooks({
  tick(request: unknown) {
    const reply = tick(request);
    return { ...reply, backend: { ...reply.backend, allocations: native.countAllocations() } };
  },
});
