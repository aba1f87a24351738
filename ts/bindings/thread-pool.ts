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

export class ThreadPool {
  private threads?: ReturnType<typeof native.openThreadPool>;

  /** In lockstep all work is done at once, so that a capture repeats exactly. */
  constructor(readonly isLockstep: boolean) {}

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
    if (this.isLockstep || triangles <= BUILT_AT_ONCE_TRIANGLES) {
      const made = (native[name] as (...given: unknown[]) => Result)(...values);
      return () => made;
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
