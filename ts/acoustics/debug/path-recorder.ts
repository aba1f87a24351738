// Records the shape of each tap's path during one solve, for the debug tools.
import { BouncesRow, Tap } from "../../shared/layouts.ts";
import type { Kernels } from "../kernels.ts";
import { readVector, type Vector } from "../math/vector.ts";
import type { Occlusion } from "../path.ts";
import type { PathObserver, SourceListenerPair } from "../source-listener-pair.ts";

export type PathKind = "direct" | "through" | "bent" | "reflected";

export interface PathShape {
  kind: PathKind;
  /** From the listener's side. */
  corners: Vector[];
  /** How many of the first corners are specular bounces. The rest are on diffracting edges, or bounces after them. */
  bounces: number;
}

export class PathRecorder implements PathObserver {
  /** By the key of the tap. */
  readonly shapes: Record<number, PathShape> = {};
  pair?: SourceListenerPair;
  occlusion?: Occlusion;
  table?: Float64Array;

  constructor(private readonly kernels: Kernels) {}

  direct(transmittedKey: number, occlusion: Occlusion): void {
    this.occlusion = occlusion;
    this.shapes[transmittedKey] = { kind: "through", corners: [], bounces: 0 };
  }

  throughAir(key: number, corners: Vector[]): void {
    this.shapes[key] = { kind: corners.length > 0 ? "bent" : "direct", corners, bounces: 0 };
  }

  reflection(key: number, bounces: Vector[], corners: Vector[] = []): void {
    this.shapes[key] = { kind: "reflected", corners: [...bounces, ...corners], bounces: bounces.length };
  }

  /** Stands in for the kernel of this name, and records where each reflection bounces. */
  solveReflections(...solving: Parameters<Kernels["solveReflections"]>): number {
    const [world, chains, packedPair, waypoints, taps, heldCount, overflow, used] = solving;
    const rows = new Float64Array(overflow.length + (taps.length / Tap.stride) * BouncesRow.stride);
    const count = this.kernels.solveAndLocateReflections(
      world,
      chains,
      packedPair,
      waypoints,
      taps,
      heldCount,
      rows,
      used,
    );
    overflow.set(rows.subarray(0, overflow.length));
    for (let tap = 0; tap < count; tap++) {
      const row = overflow.length + tap * BouncesRow.stride;
      const pointAt = (_: unknown, index: number) => readVector(rows, row + BouncesRow.points + 3 * index);
      this.reflection(taps[tap * Tap.stride + Tap.key], Array.from({ length: rows[row + BouncesRow.count] }, pointAt));
    }
    return count;
  }
}
