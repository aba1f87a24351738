import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { TraceJob } from "./stage.ts";
import type { Trace } from "./trace.ts";

/** Kept between traces, since a worker takes a second to start and to warm up. They let the process end. */
const idle: Worker[] = [];

/** Each job has its own seed, so the results do not depend on the number of threads. */
export async function traceInWorkers(jobs: TraceJob[], done: (job: TraceJob, trace: Trace) => void): Promise<void> {
  const queue = [...jobs];
  const work = async () => {
    const worker = idle.pop() ?? new Worker(new URL("./worker.mjs", import.meta.url), { execArgv: [] });
    worker.ref();
    for (let job = queue.shift(); job; job = queue.shift()) {
      worker.postMessage(job);
      const [trace] = await once(worker, "message");
      done(job, trace);
    }
    worker.unref();
    idle.push(worker);
  };
  await Promise.all(Array.from({ length: Math.min(jobs.length, availableParallelism()) }, work));
}
