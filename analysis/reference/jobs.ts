// What a worker can be asked to trace.
import { traceSky } from "./sky.ts";
import { trace } from "./trace.ts";

export const TRACERS = { source: trace, sky: traceSky };

export type Kind = keyof typeof TRACERS;
export type JobOf<Name extends Kind> = Parameters<(typeof TRACERS)[Name]>[0];
export type TraceOf<Name extends Kind> = ReturnType<(typeof TRACERS)[Name]>;
