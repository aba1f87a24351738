// The entry point of a worker thread.
import { parentPort } from "node:worker_threads";
import { TASKS, type TaskName } from "./jobs.ts";

parentPort?.on("message", ({ kind, job }: { kind: TaskName; job: never }) => parentPort?.postMessage(TASKS[kind](job)));
