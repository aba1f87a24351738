// Runs a kernel on another thread.

import { BUILT_AT_ONCE_TRIANGLES } from "../acoustics/geometry/meshes.ts";
import type { Kernels, Pending } from "../acoustics/kernels.ts";
import { native } from "./native.ts";
import type { VisualKernels } from "./visual-kernels.ts";

type AllKernels = Kernels & VisualKernels;
type SlowKernel =
  | "buildMesh"
  | "makeSurfacesShape"
  | "makeTriangleShape"
  | "makeHeightShape"
  | "transferMaterials"
  | "prepareEdges"
  | "makeVisualSurface"
  | "makeVisualCopies"
  | "makeVisualCopiesOfBuffer"
  | "sampleCollider";

/** The last two are for Movie Maker. In lockstep no work has a time limit, and under the simulated clock all has. */
export type Timing = "realTime" | "lockstep" | "simulated";

export class ThreadPool {
  readonly isLockstep: boolean;
  private threads?: ReturnType<typeof native.openThreadPool>;

  /** Under Movie Maker all work is done at once. A simulated clock then says when it counts as done. */
  constructor(
    readonly timing: Timing,
    private readonly simulatedClock?: { startJob(triangles: number): () => boolean },
  ) {
    this.isLockstep = timing === "lockstep";
  }

  returnMemory(): void {
    this.threads ??= native.openThreadPool();
    native.returnMemory(this.threads);
  }

  start<Name extends SlowKernel>(
    triangles: number,
    name: Name,
    ...values: Parameters<AllKernels[Name]>
  ): Pending<ReturnType<AllKernels[Name]>> {
    type Result = ReturnType<AllKernels[Name]>;
    const isSmall = triangles <= BUILT_AT_ONCE_TRIANGLES;
    if (isSmall || this.timing !== "realTime") {
      const made = (native[name] as (...given: unknown[]) => Result)(...values);
      const isDone = isSmall ? undefined : this.simulatedClock?.startJob(triangles);
      return isDone ? () => (isDone() ? made : undefined) : () => made;
    }
    this.threads ??= native.openThreadPool();
    const job = native.startJob(this.threads, name, values);
    let result: Result | undefined;
    return () => {
      result ??= native.jobResult(job) as Result | undefined;
      return result;
    };
  }
}
