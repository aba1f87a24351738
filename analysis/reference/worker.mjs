// A worker does not inherit the TypeScript loader, so it starts in plain JavaScript.
import { parentPort } from "node:worker_threads";
import { register } from "tsx/esm/api";

register();
const { TRACERS } = await import("./jobs.ts");
parentPort.on("message", ({ kind, job }) => parentPort.postMessage(TRACERS[kind](job)));
