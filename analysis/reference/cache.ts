// The disk cache of finished traces. The cache key covers all their inputs, and the tracer's own source.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { cacheDir, root } from "../../support/paths.ts";
import type { TraceGeometry } from "./trace-input.ts";

interface CacheableJob {
  geometry: TraceGeometry;
}

const TRACER_SOURCES = [
  "trace.ts",
  "batch.ts",
  "sky.ts",
  "ray-walk.ts",
  "weight-window.ts",
  "surfaces.ts",
  "bvh.ts",
  "transmission.ts",
  "transmission-sampling.ts",
  "edges.ts",
  "detector.ts",
  "specular/mirror-walk.ts",
  "diffraction/mirror-size.ts",
  "diffraction/erfc.ts",
  "diffraction/path.ts",
  "convergence.ts",
  "echogram.ts",
  "../metrics/decay.ts",
  "../metrics/windows.ts",
  "../signal/random.ts",
  "../signal/series.ts",
];

function fileOf({ geometry, ...rest }: CacheableJob): string {
  const hash = createHash("sha256").update(geometry.digest).update(JSON.stringify(rest));
  for (const source of TRACER_SOURCES) hash.update(readFileSync(join(root, "analysis", "reference", source)));
  return join(cacheDir, "reference", hash.digest("hex").slice(0, 32));
}

export function readCachedTrace<Trace>(job: CacheableJob): Trace | undefined {
  const file = fileOf(job);
  try {
    return deserialize(readFileSync(file));
  } catch {
    return undefined;
  }
}

export function writeCachedTrace(job: CacheableJob, trace: unknown): void {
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
