// Finished traces on disk, named by everything that went into them, the tracer's own source included.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { cacheDir } from "../../tools/paths.ts";
import type { JobOf, Kind, TraceOf } from "./jobs.ts";

type TraceJob = JobOf<Kind>;
type Trace = TraceOf<Kind>;

const TRACER_SOURCES = [
  "trace.ts",
  "sky.ts",
  "walk.ts",
  "surfaces.ts",
  "tree.ts",
  "walls.ts",
  "wall-odds.ts",
  "edges.ts",
  "detector.ts",
  "convergence.ts",
  "echogram.ts",
  "../analyzer/decay.ts",
  "../signal/random.ts",
  "../signal/series.ts",
];

function fileOf({ shape, ...rest }: TraceJob): string {
  const hash = createHash("sha256").update(shape.corners).update(shape.pieceOf).update(JSON.stringify(rest));
  for (const source of TRACER_SOURCES) hash.update(readFileSync(new URL(source, import.meta.url)));
  return join(cacheDir, "reference", hash.digest("hex").slice(0, 32));
}

export function recallTrace(job: TraceJob): Trace | undefined {
  const file = fileOf(job);
  try {
    return deserialize(readFileSync(file));
  } catch {
    return undefined;
  }
}

export function rememberTrace(job: TraceJob, trace: Trace): void {
  const file = fileOf(job);
  const partial = `${file}.${process.pid}.partial`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(partial, serialize(trace));
    renameSync(partial, file);
  } catch {
    // A cache that cannot be written costs only time.
  }
}
