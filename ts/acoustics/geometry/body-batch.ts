// Bodies that are packed together, and are built into one mesh.
import { Part, Transform as TransformLayout } from "../../shared/layouts.ts";
import type { Kernels, Shape } from "../kernels.ts";
import { type Transform, writeComposed } from "../math/vector.ts";
import { type Body, type PackedSolids, writeParts } from "./body.ts";
import type { Bounds } from "./extent.ts";

/** Where a body's rows are in its batch. */
export interface BatchRange {
  firstShape: number;
  firstPart: number;
  endPart: number;
  triangles: number;
}

function withRoomFor(values: Float64Array, length: number): Float64Array {
  if (length <= values.length) return values;
  const larger = new Float64Array(Math.max(length, 2 * values.length));
  larger.set(values);
  return larger;
}

const NO_ROWS = new Float64Array(0);

export class BodyBatch implements PackedSolids {
  readonly shapes: Shape[] = [];
  /** Until `close`, both have room to spare. */
  transforms: Float64Array = NO_ROWS;
  parts: Float64Array = NO_ROWS;
  /** Of the bodies that are still in it. */
  triangles = 0;
  bodyCount = 0;
  private partCount = 0;

  constructor(private readonly kernels: Kernels) {}

  /** `placed` leads from the body's space into the mesh's. */
  add({ solids, group }: Body, placed: Transform, triangles: number): BatchRange {
    const { shapes, kernels } = this;
    const range = { firstShape: shapes.length, firstPart: this.partCount, endPart: 0, triangles };
    this.transforms = withRoomFor(this.transforms, (shapes.length + solids.length) * TransformLayout.stride);
    for (let index = 0; index < solids.length; index++) {
      const solid = solids[index];
      const count = kernels.materialCount(solid.shape);
      writeComposed(this.transforms, shapes.length * TransformLayout.stride, placed, solid.transform);
      this.parts = withRoomFor(this.parts, (this.partCount + count) * Part.stride);
      writeParts(this.parts, this.partCount, count, solid, group);
      shapes.push(solid.shape);
      this.partCount += count;
    }
    range.endPart = this.partCount;
    this.triangles += triangles;
    this.bodyCount++;
    return range;
  }

  close(): void {
    const trimmed = (values: Float64Array, length: number) =>
      values.length > length ? values.slice(0, length) : values;
    this.transforms = trimmed(this.transforms, this.shapes.length * TransformLayout.stride);
    this.parts = trimmed(this.parts, this.partCount * Part.stride);
  }

  /** A mesh that is built later leaves out the shapes whose transform is NaN. */
  remove({ solids }: Body, { firstShape, firstPart, endPart, triangles }: BatchRange): void {
    const { stride } = TransformLayout;
    this.parts.fill(0, firstPart * Part.stride, endPart * Part.stride);
    this.transforms.fill(Number.NaN, firstShape * stride, (firstShape + solids.length) * stride);
    this.triangles -= triangles;
    this.bodyCount--;
  }

  rewriteParts({ solids, group }: Body, { firstPart, endPart }: BatchRange): void {
    this.parts.fill(0, firstPart * Part.stride, endPart * Part.stride);
    let part = firstPart;
    for (const solid of solids) {
      const count = this.kernels.materialCount(solid.shape);
      writeParts(this.parts, part, count, solid, group);
      part += count;
    }
  }

  /** Unlike its whole bounds, they are not stretched over the level by its ground. */
  boundsOfCentres(): Bounds {
    const bounds = new Float64Array(6);
    this.kernels.boundCentres(this.shapes, this.transforms, bounds);
    return bounds;
  }
}
