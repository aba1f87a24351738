// The thread pool, with one worker for each core. Workers are kept between traces, and idle ones let the process end.
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { bundled } from "../../../support/launch/bundled.mjs";
import type { JobOf, ResultOf, TaskName } from "./jobs.ts";

const idle: Worker[] = [];
const waiting: ((worker: Worker) => void)[] = [];
let started = 0;
let script: Promise<string> | undefined;

async function acquireWorker(): Promise<Worker> {
  const worker = idle.pop();
  if (worker) return worker;
  if (started === availableParallelism()) return new Promise((resolve) => waiting.push(resolve));
  started++;
  script ??= bundled("analysis/reference/threads/worker.ts");
  return new Worker(await script, { execArgv: [] });
}

export async function onWorker<Name extends TaskName>(kind: Name, job: JobOf<Name>): Promise<ResultOf<Name>> {
  const worker = await acquireWorker();
  worker.ref();
  worker.postMessage({ kind, job });
  const [result] = await once(worker, "message");
  worker.unref();
  const next = waiting.shift();
  if (next) next(worker);
  else idle.push(worker);
  return result;
}
