// The disk cache of the solver's results. The cache key covers the problem, and the solver's own source.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheDir, root } from "../../support/paths.ts";
import type { BandValues } from "../../ts/shared/materials.ts";
import { type Problem, solve } from "./solver.ts";

const SOLVER_SOURCES = ["solver.ts", "finite-differences.ts", "cut-cells.ts", "bands.ts", "complex.ts", "points.ts"];

function fileOf(problem: Problem): string {
  const hash = createHash("sha256").update(JSON.stringify(problem));
  for (const source of SOLVER_SOURCES) hash.update(readFileSync(join(root, "analysis", "wave", source)));
  return join(cacheDir, "wave", `${hash.digest("hex").slice(0, 32)}.json`);
}

function store(file: string, energies: BandValues[]): void {
  const partial = `${file}.${process.pid}.partial`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(partial, JSON.stringify(energies));
    renameSync(partial, file);
  } catch {
    // A cache that cannot be written costs only time.
  }
}

export function solveCached(problem: Problem): BandValues[] {
  const file = fileOf(problem);
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    const energies = solve(problem);
    store(file, energies);
    return energies;
  }
}
