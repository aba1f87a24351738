// Runs traces on the worker threads, with a progress bar, unless the cache has them.
import { ProgressBar } from "../../support/progress.ts";
import { mean } from "../signal/series.ts";
import { readCachedTrace, writeCachedTrace } from "./cache.ts";
import type { SkyJob, SkyTrace } from "./sky.ts";
import { onWorker } from "./threads/workers.ts";
import { type Trace, trace } from "./trace.ts";
import type { TraceJob } from "./trace-input.ts";

interface Options {
  name: string;
  cache: boolean;
}

/** Enough that the threads have work while one trace's convergence is evaluated, and few enough to keep memory small. */
const TRACES_AT_ONCE = 3;

async function traceAll<Job extends TraceJob | SkyJob, Result>(
  jobs: Job[],
  run: (job: Job, report: (share: number) => void) => Promise<Result>,
  { name, cache }: Options,
  atOnce: number,
): Promise<Result[]> {
  const results = jobs.map((job) => (cache ? readCachedTrace<Result>(job) : undefined));
  const queue = [...jobs.keys()].filter((index) => !results[index]);
  if (queue.length === 0) return results as Result[];
  const bar = new ProgressBar(`Tracing the reference for ${name}`);
  const shares = new Map(queue.map((index) => [index, 0]));
  const work = async () => {
    for (let next = queue.shift(); next !== undefined; next = queue.shift()) {
      const index = next;
      const report = (share: number) => bar.show(mean([...shares.set(index, share).values()]));
      results[index] = await run(jobs[index], report);
      if (cache) writeCachedTrace(jobs[index], results[index]);
      report(1);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, work)).finally(() => bar.end());
  return results as Result[];
}

export function traceSources(jobs: TraceJob[], options: Options): Promise<Trace[]> {
  const run = (job: TraceJob, report: (share: number) => void) =>
    trace(job, { run: (batch) => onWorker("batch", batch), report });
  return traceAll(jobs, run, options, TRACES_AT_ONCE);
}

export function traceSkies(jobs: SkyJob[], options: Options): Promise<SkyTrace[]> {
  return traceAll(jobs, (job) => onWorker("sky", job), options, jobs.length);
}
