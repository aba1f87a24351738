import { parentPort } from "node:worker_threads";
import { type Kind, TASKS } from "./jobs.ts";

parentPort?.on("message", ({ kind, job }: { kind: Kind; job: never }) => parentPort?.postMessage(TASKS[kind](job)));
