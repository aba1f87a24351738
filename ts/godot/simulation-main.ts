// The simulation thread's entry point.
// Loading the log sets the hook that reports a tick's faults.
import "../bindings/log.ts";
import { checkLayoutVersion } from "../acoustics/kernels.ts";
import { Simulation, type TickRequest } from "../acoustics/simulation.ts";
import { type NativeVoice, native, setHooks } from "../bindings/native.ts";
import { type Abridged, SharedRayCache } from "./runtime/shared-ray-cache.ts";

checkLayoutVersion(native);
const simulation = new Simulation<NativeVoice>(native, native.publishTable, native);
const rayCache = new SharedRayCache();

setHooks({
  tick(request: Abridged<TickRequest<NativeVoice>>) {
    const startMs = native.milliseconds();
    const answer = rayCache.send(simulation.tick(rayCache.receive(request)));
    const reply = { ...answer, milliseconds: native.milliseconds() - startMs };
    if (!request.debugRequest) return reply;
    const debugResults = simulation.inspect();
    return {
      ...reply,
      inspection: { debugResults, milliseconds: native.milliseconds() - startMs - reply.milliseconds },
    };
  },
});
