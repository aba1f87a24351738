// A worker does not inherit the TypeScript loader, so it starts in plain JavaScript.
import { parentPort } from "node:worker_threads";
import { register } from "tsx/esm/api";

register();
const { trace } = await import("./trace.ts");
parentPort.on("message", (job) => parentPort.postMessage(trace(job)));
