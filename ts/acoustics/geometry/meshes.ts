// Builds meshes, on another thread where they are large, and once for all the instances of a shape.

import type { Kernels, Mesh, Pending, Shape } from "../kernels.ts";
import { packTransforms } from "../math/arrays.ts";
import { IDENTITY, type Transform, type Vector } from "../math/vector.ts";
import type { PackedSolids } from "./body.ts";

/** Starts a build that takes too long to wait for. */
export type BackgroundBuilder = (shapes: Shape[], transforms: Float64Array, triangles: number) => Pending<Mesh>;

export interface SharedMesh {
  mesh: Pending<Mesh>;
  users: number;
  forget(): void;
}

/** About a millisecond's work. More hold the frame for longer, and fewer make small edits wait for a thread. */
export const BUILT_AT_ONCE_TRIANGLES = 600;
/**
 * A lone shape this large is an instance. A smaller one is cheaper to trace as a copy among its neighbours, at the cost
 * of memory. Chosen by hand.
 */
const INSTANCED_TRIANGLES = 1000;
/** Meshes cached per shape. Chosen by hand: more use memory, and fewer rebuild. */
const SCALES_KEPT = 8;

const textOf = ({ x, y, z }: Vector) => `${Math.round(x * 1e5)} ${Math.round(y * 1e5)} ${Math.round(z * 1e5)}`;

const keyOf = ({ basis, origin }: Transform) => [basis.x, basis.y, basis.z, origin].map(textOf).join();
const UNSTRETCHED = keyOf(IDENTITY);

export function isInstanced(shapeCount: number, triangles: number): boolean {
  return shapeCount === 1 && triangles >= INSTANCED_TRIANGLES;
}

export class Meshes {
  private readonly shared = new WeakMap<Shape, Map<string, SharedMesh>>();
  /** Those that may have no user. Each holds its shape, which QuickJS would therefore never let go of. */
  private unused: SharedMesh[] = [];

  constructor(
    private readonly kernels: Kernels,
    private readonly buildInBackground?: BackgroundBuilder,
  ) {}

  buildsAtOnce(triangles: number): boolean {
    return !this.buildInBackground || triangles <= BUILT_AT_ONCE_TRIANGLES;
  }

  build({ shapes, transforms, triangles }: Omit<PackedSolids, "parts">): Pending<Mesh> {
    if (this.buildInBackground && !this.buildsAtOnce(triangles))
      return this.buildInBackground(shapes, transforms, triangles);
    const mesh = this.kernels.buildMesh(shapes, transforms);
    return () => mesh;
  }

  /** It is kept until `forgetUnused`, for a body that is about to be added again. */
  release(shared: SharedMesh): void {
    if (--shared.users === 0) this.unused.push(shared);
  }

  forgetUnused(): void {
    if (this.unused.length === 0) return;
    for (const shared of this.unused) if (shared.users === 0) shared.forget();
    this.unused = [];
  }

  /** The same for every instance of a shape at one scale. It is built when it is first asked for. */
  share(shape: Shape, stretch: Transform): SharedMesh {
    let byScale = this.shared.get(shape);
    if (!byScale) {
      byScale = new Map();
      this.shared.set(shape, byScale);
    }
    const key = stretch === IDENTITY ? UNSTRETCHED : keyOf(stretch);
    let entry = byScale.get(key);
    if (!entry) {
      const copy = {
        shapes: [shape],
        transforms: packTransforms([stretch]),
        triangles: this.kernels.triangleCount(shape),
      };
      let pending: Pending<Mesh> | undefined;
      const mesh = () => {
        pending ??= this.build(copy);
        return pending();
      };
      const scales = byScale;
      entry = { mesh, users: 0, forget: () => scales.delete(key) };
      this.unused.push(entry);
      if (byScale.size >= SCALES_KEPT) byScale.delete([...byScale.keys()][0]);
      byScale.set(key, entry);
    }
    return entry;
  }
}
