// The native loops that compare colliders with what a level draws.
import type { Buffer, Handle, Shape } from "../acoustics/kernels.ts";

/** These two change, and stay on their thread. */
export type VisualIndex = Handle<"visualIndex">;
export type VisualMesh = Handle<"visualMesh">;

export type VisualSurface = Handle<"visualSurface">;
export type VisualCopies = Handle<"visualCopies">;
export type ColliderSamples = Handle<"colliderSamples">;

/** `bounds` are two opposite corners. Keys are above 0. */
export interface VisualKernels {
  makeUnreadVisualMesh(bounds: Float64Array): VisualMesh;
  /** The six faces of the bounds. */
  makeVisualBox(bounds: Float64Array): VisualMesh;
  /** From the data of `RenderingServer.mesh_get_surface`. The two flags are 0 or 1. */
  makeVisualSurface(
    vertices: Buffer,
    vertexCount: number,
    indices: Buffer,
    indexCount: number,
    isStrip: number,
    isCompressed: number,
    bounds: Float64Array,
  ): VisualSurface;
  setVisualSurfaces(mesh: VisualMesh, surfaces: VisualSurface[]): void;
  /** For a mesh whose triangles are not known: all that is in its bounds counts as drawn. */
  fillVisualBounds(mesh: VisualMesh): void;
  /** Each row begins with a 3 × 4 matrix, by rows. `bounds` are those of the mesh. */
  makeVisualCopies(rows: Float32Array, stride: number, bounds: Float64Array): VisualCopies;
  makeVisualCopiesOfBuffer(rows: Buffer, stride: number, bounds: Float64Array): VisualCopies;

  /** A collider has a mesh if `share` of its area, or of one of its broad sides, is within reach of one. */
  makeVisualIndex(reachMetres: number, share: number): VisualIndex;
  addVisual(index: VisualIndex, key: number, mesh: VisualMesh, copies: [VisualCopies?], transform: Float64Array): void;
  removeVisual(index: VisualIndex, key: number): void;

  sampleCollider(shape: Shape, transform: Float64Array): ColliderSamples;
  isUpright(samples: ColliderSamples): number;
  /** 1 if it has a mesh, and 0 if not. Or else minus the key of a visual whose triangles must be read first. */
  measureCollider(index: VisualIndex, key: number, samples: ColliderSamples): number;
  forgetCollider(index: VisualIndex, key: number): void;
  /** A measured collider near which a visual has come or gone since, or 0. */
  takeOutdatedCollider(index: VisualIndex): number;
}
