// What the engines write down, during one solve, of the ways that its taps stand for.
import { Tap } from "../../shared/layouts.ts";
import { Bounces, type Kernels } from "../kernels.ts";
import { readVector, type Vector } from "../math/vector.ts";
import type { Shelter } from "../path.ts";
import type { Encounter, PathObserver } from "../source-listener-pair.ts";

export type PathKind = "direct" | "through" | "bent" | "reflected";

export interface Way {
  kind: PathKind;
  /** From the listener's side. */
  corners: Vector[];
  /** How many of the first corners are on mirrors. The rest are on edges. */
  bounces: number;
}

export class Notes implements PathObserver {
  /** By the key of the tap. */
  readonly ways: Record<number, Way> = {};
  encounter?: Encounter;
  shelter?: Shelter;
  table?: Float64Array;

  constructor(private readonly kernels: Kernels) {}

  direct(airKey: number, throughKey: number, shelter: Shelter): void {
    const corners = shelter.detour?.points ?? [];
    this.shelter = shelter;
    this.ways[airKey] = { kind: corners.length > 0 ? "bent" : "direct", corners, bounces: 0 };
    this.ways[throughKey] = { kind: "through", corners: [], bounces: 0 };
  }

  echo(key: number, bounces: Vector[], bends: Vector[] = []): void {
    this.ways[key] = { kind: "reflected", corners: [...bounces, ...bends], bounces: bounces.length };
  }

  /** It takes the kernel's place. */
  solveReflections(...solving: Parameters<Kernels["solveReflections"]>): number {
    const [world, chains, pair, past, taps, heldCount, folded, used] = solving;
    const rows = new Float64Array(folded.length + (taps.length / Tap.stride) * Bounces.stride);
    const count = this.kernels.solveAndLocateReflections(world, chains, pair, past, taps, heldCount, rows, used);
    folded.set(rows.subarray(0, folded.length));
    for (let tap = 0; tap < count; tap++) {
      const row = folded.length + tap * Bounces.stride;
      const pointAt = (_: unknown, index: number) => readVector(rows, row + Bounces.points + 3 * index);
      this.echo(taps[tap * Tap.stride + Tap.key], Array.from({ length: rows[row + Bounces.count] }, pointAt));
    }
    return count;
  }
}
