// Godot's values as extension/godot/values/marshal.cpp hands them over.
import type { Transform, Vector } from "../acoustics/math/vector.ts";

export type Vector3 = Vector;
export type Transform3D = Transform;
export type Basis = Transform["basis"];

export interface Plane {
  normal: Vector3;
  d: number;
}

/** A value that scripts can only pass along. */
export interface Opaque<Type extends string> {
  readonly __opaque: Type;
}

export type Callable = ((...values: never[]) => unknown) | Opaque<"Callable">;

/** An id of a reference-counted object is too large for a number, and arrives as a bigint. */
export type InstanceId = number | bigint;
