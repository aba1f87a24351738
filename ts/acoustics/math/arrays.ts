// Joining and packing the typed arrays that kernels and Godot take.
import { Transform as TransformLayout } from "../../shared/layouts.ts";
import { type Transform, writeTransform } from "./vector.ts";

type Floats = Float32Array | Float64Array;

export function totalLength(arrays: Floats[]): number {
  return arrays.reduce((length, array) => length + array.length, 0);
}

/** Writes them one after another, from the start of `joined`. */
export function joinInto<Joined extends Floats>(joined: Joined, arrays: Floats[]): Joined {
  let at = 0;
  for (const array of arrays) {
    joined.set(array, at);
    at += array.length;
  }
  return joined;
}

/** A lone array is returned as it is, and not copied. */
export function joinArrays(arrays: Float64Array[]): Float64Array {
  return arrays.length === 1 ? arrays[0] : joinInto(new Float64Array(totalLength(arrays)), arrays);
}

/** For what each solve joins: it takes QuickJS no iterator. */
export function joinPair(first: Float64Array, second: Float64Array): Float64Array {
  const joined = new Float64Array(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}

export function packTransforms(transforms: Transform[]): Float64Array {
  const packed = new Float64Array(transforms.length * TransformLayout.stride);
  for (let index = 0; index < transforms.length; index++)
    writeTransform(packed, index * TransformLayout.stride, transforms[index]);
  return packed;
}
