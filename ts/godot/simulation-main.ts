// The simulation thread's entry point.
// Loading the log sets the hook that reports a tick's faults.
import "../bindings/log.ts";
import { checkLayoutVersion } from "../acoustics/kernels.ts";
import { Simulation, type TickRequest } from "../acoustics/simulation.ts";
import { type NativeVoice, native, setHooks } from "../bindings/native.ts";

checkLayoutVersion(native);
const simulation = new Simulation<NativeVoice>(native, native.publishTable, native);

setHooks({
  tick(request: TickRequest<NativeVoice>) {
    const startMs = native.milliseconds();
    const reply = { ...simulation.tick(request), milliseconds: native.milliseconds() - startMs };
    if (!request.debugRequest) return reply;
    const debugResults = simulation.inspect();
    return {
      ...reply,
      inspection: { debugResults, milliseconds: native.milliseconds() - startMs - reply.milliseconds },
    };
  },
});
