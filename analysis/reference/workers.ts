import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { TraceJob } from "./stage.ts";
import type { Trace } from "./trace.ts";

/** Each job has its own seed, so the results do not depend on the number of threads. */
export async function traceInWorkers(jobs: TraceJob[], done: (job: TraceJob, trace: Trace) => void): Promise<void> {
  const queue = [...jobs];
  const workers = Array.from(
    { length: Math.min(jobs.length, availableParallelism()) },
    () => new Worker(new URL("./worker.mjs", import.meta.url), { execArgv: [] }),
  );
  const work = async (worker: Worker) => {
    for (let job = queue.shift(); job; job = queue.shift()) {
      worker.postMessage(job);
      const [trace] = await once(worker, "message");
      done(job, trace);
    }
  };
  try {
    await Promise.all(workers.map(work));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
