// Runs a kernel on another thread.
import type { Kernels, Pending } from "../../acoustics/kernels.ts";
import { native } from "./native.ts";

type SlowKernel =
  "buildMesh" | "makeSurfacesShape" | "makeTriangleShape" | "makeHeightShape" | "paintShape" | "prepareEdges";

/** About a millisecond's work. */
const AT_ONCE_TRIANGLES = 600;

export class Workshop {
  private threads?: ReturnType<typeof native.openWorkshop>;

  /** In lockstep all work is done at once, so that a capture repeats exactly. */
  constructor(readonly isLockstep: boolean) {}

  start<Name extends SlowKernel>(
    triangles: number,
    name: Name,
    ...values: Parameters<Kernels[Name]>
  ): Pending<ReturnType<Kernels[Name]>> {
    type Result = ReturnType<Kernels[Name]>;
    if (this.isLockstep || triangles <= AT_ONCE_TRIANGLES) {
      const made = (native[name] as (...given: unknown[]) => Result)(...values);
      return () => made;
    }
    this.threads ??= native.openWorkshop();
    const job = native.startJob(this.threads, name, values);
    let result: Result | undefined;
    return () => {
      result ??= native.jobResult(job) as Result | undefined;
      return result;
    };
  }
}
