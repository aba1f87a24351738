// Builds meshes, on another thread where they are large, and once for all the instances of a shape.

import type { Kernels, Mesh, Pending, Shape } from "../kernels.ts";
import type { Packed } from "./body.ts";

/** Starts a build that takes too long to wait for. */
export type LaterBuilder = (shapes: Shape[], transforms: Float64Array) => Pending<Mesh>;

export interface SharedMesh {
  mesh: Pending<Mesh>;
  users: number;
}

/** About a millisecond's work. */
export const BUILT_AT_ONCE_TRIANGLES = 600;
/** A lone shape this large is an instance. A smaller one is cheaper to trace as a copy among its neighbours. */
const INSTANCED_TRIANGLES = 1000;
const SCALES_KEPT = 8;

export function isInstanced({ shapes, triangles }: Pick<Packed, "shapes" | "triangles">): boolean {
  return shapes.length === 1 && triangles >= INSTANCED_TRIANGLES;
}

export class Meshes {
  private readonly shared = new WeakMap<Shape, Map<string, SharedMesh>>();

  constructor(
    private readonly kernels: Kernels,
    private readonly later?: LaterBuilder,
  ) {}

  buildsAtOnce(triangles: number): boolean {
    return !this.later || triangles <= BUILT_AT_ONCE_TRIANGLES;
  }

  build({ shapes, transforms, triangles }: Packed): Pending<Mesh> {
    if (this.later && !this.buildsAtOnce(triangles)) return this.later(shapes, transforms);
    const mesh = this.kernels.buildMesh(shapes, transforms);
    return () => mesh;
  }

  /** The same for every instance of a shape at one scale. It is built when it is first asked for. */
  share(packed: Packed): SharedMesh {
    const byScale = this.shared.get(packed.shapes[0]) ?? new Map<string, SharedMesh>();
    this.shared.set(packed.shapes[0], byScale);
    const key = packed.transforms.map((value) => Math.round(value * 1e5)).join();
    let entry = byScale.get(key);
    if (!entry) {
      const copy = { ...packed, transforms: packed.transforms.slice() };
      let pending: Pending<Mesh> | undefined;
      const mesh = () => {
        pending ??= this.build(copy);
        return pending();
      };
      entry = { mesh, users: 0 };
      if (byScale.size >= SCALES_KEPT) byScale.delete([...byScale.keys()][0]);
      byScale.set(key, entry);
    }
    return entry;
  }
}
