import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { progress } from "../../tools/process.ts";
import { recallTrace, rememberTrace } from "./cache.ts";
import type { JobOf, Kind, TraceOf } from "./jobs.ts";

/** Kept between traces, since a worker takes a second to start and to warm up. They let the process end. */
const idle: Worker[] = [];

/** Each job has its own seed, so the results do not depend on the number of threads. */
export async function traceAll<Name extends Kind>(
  kind: Name,
  jobs: JobOf<Name>[],
  { name, cache }: { name: string; cache: boolean },
): Promise<TraceOf<Name>[]> {
  const traces = jobs.map((job) => (cache ? recallTrace(job) : undefined));
  const queue = jobs.filter((_, i) => !traces[i]);
  if (queue.length > 0) progress(`Tracing the reference for ${name}`);
  const work = async () => {
    const worker = idle.pop() ?? new Worker(new URL("./worker.mjs", import.meta.url), { execArgv: [] });
    worker.ref();
    for (let job = queue.shift(); job; job = queue.shift()) {
      worker.postMessage({ kind, job });
      const [trace] = await once(worker, "message");
      traces[jobs.indexOf(job)] = trace;
      if (cache) rememberTrace(job, trace);
    }
    worker.unref();
    idle.push(worker);
  };
  await Promise.all(Array.from({ length: Math.min(queue.length, availableParallelism()) }, work));
  return traces as TraceOf<Name>[];
}
