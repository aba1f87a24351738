// Vectors and affine transforms, as immutable plain data.

export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Any affine map. The basis holds columns. */
export interface Transform {
  readonly basis: { readonly x: Vector; readonly y: Vector; readonly z: Vector };
  readonly origin: Vector;
}

export const vector = (x: number, y: number, z: number): Vector => ({ x, y, z });
export const ZERO = vector(0, 0, 0);
export const IDENTITY = scaling(vector(1, 1, 1));

export const add = (a: Vector, b: Vector): Vector => ({ x: a.x + b.x, y: a.y + b.y, z: a.z + b.z });
export const subtract = (a: Vector, b: Vector): Vector => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });
export const scale = (a: Vector, by: number): Vector => ({ x: a.x * by, y: a.y * by, z: a.z * by });
export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const length = (a: Vector): number => Math.hypot(a.x, a.y, a.z);
export const distance = (a: Vector, b: Vector): number => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
export const isFiniteVector = (a: Vector): boolean => Number.isFinite(a.x + a.y + a.z);

export function cross(a: Vector, b: Vector): Vector {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

/** Zero stays zero. */
export function unit(a: Vector): Vector {
  return scale(a, 1 / (length(a) || 1));
}

/** `share` of the way from one to the other. */
export function mixVectors(from: Vector, to: Vector, share: number): Vector {
  return add(scale(from, 1 - share), scale(to, share));
}

export function readVector(values: Float64Array, at: number): Vector {
  return { x: values[at], y: values[at + 1], z: values[at + 2] };
}

export function writeVector(values: Float64Array | Float32Array, at: number, a: Vector): void {
  values[at] = a.x;
  values[at + 1] = a.y;
  values[at + 2] = a.z;
}

export function scaling(size: Vector, origin = vector(0, 0, 0)): Transform {
  return { basis: { x: vector(size.x, 0, 0), y: vector(0, size.y, 0), z: vector(0, 0, size.z) }, origin };
}

export function turn({ basis: { x, y, z } }: Transform, a: Vector): Vector {
  return {
    x: x.x * a.x + y.x * a.y + z.x * a.z,
    y: x.y * a.x + y.y * a.y + z.y * a.z,
    z: x.z * a.x + y.z * a.y + z.z * a.z,
  };
}

export function apply(transform: Transform, point: Vector): Vector {
  return add(turn(transform, point), transform.origin);
}

/** `inner`, then `outer`. */
export function compose(outer: Transform, inner: Transform): Transform {
  if (inner === IDENTITY || outer === IDENTITY) return inner === IDENTITY ? outer : inner;
  const { x, y, z } = inner.basis;
  return { basis: { x: turn(outer, x), y: turn(outer, y), z: turn(outer, z) }, origin: apply(outer, inner.origin) };
}

/** The rotation and origin alone, without scale, shear or mirroring. */
export function rigidPart({ basis, origin }: Transform): Transform {
  const x = unit(basis.x);
  const z = unit(cross(x, basis.y));
  return { basis: { x, y: cross(z, x), z }, origin };
}

/** Whether it only turns and moves, but for the rounding of floats. */
export function isRigid({ basis: { x, y, z } }: Transform): boolean {
  const [a, b, c] = [dot(x, x) - 1, dot(y, y) - 1, dot(x, y)];
  return a * a + b * b + c * c < 1e-12 && distance(cross(x, y), z) < 1e-6;
}

export function invertRigid({ basis: { x, y, z }, origin }: Transform): Transform {
  return {
    basis: { x: vector(x.x, y.x, z.x), y: vector(x.y, y.y, z.y), z: vector(x.z, y.z, z.z) },
    origin: vector(-dot(x, origin), -dot(y, origin), -dot(z, origin)),
  };
}

export function invert({ basis: { x, y, z }, origin }: Transform): Transform {
  const [a, b, c] = [cross(y, z), cross(z, x), cross(x, y)].map((row) => scale(row, 1 / dot(x, cross(y, z))));
  return {
    basis: { x: vector(a.x, b.x, c.x), y: vector(a.y, b.y, c.y), z: vector(a.z, b.z, c.z) },
    origin: vector(-dot(a, origin), -dot(b, origin), -dot(c, origin)),
  };
}

export function readTransform(values: Float64Array, at: number): Transform {
  const basis = { x: readVector(values, at), y: readVector(values, at + 3), z: readVector(values, at + 6) };
  return { basis, origin: readVector(values, at + 9) };
}

export function writeTransform(values: Float64Array, at: number, { basis, origin }: Transform): void {
  writeVector(values, at, basis.x);
  writeVector(values, at + 3, basis.y);
  writeVector(values, at + 6, basis.z);
  writeVector(values, at + 9, origin);
}

/** Writes `compose(outer, inner)`. It is done for every solid of a level, and makes no objects. */
export function writeComposed(values: Float64Array, at: number, outer: Transform, inner: Transform): void {
  // Each member is read once, since that is what takes QuickJS its time.
  const {
    x: { x: xx, y: xy, z: xz },
    y: { x: yx, y: yy, z: yz },
    z: { x: zx, y: zy, z: zz },
  } = outer.basis;
  const { basis } = inner;
  for (let index = 0; index < 4; index++) {
    const { x, y, z } = index === 0 ? basis.x : index === 1 ? basis.y : index === 2 ? basis.z : inner.origin;
    const from = index === 3 ? outer.origin : ZERO;
    values[at++] = xx * x + yx * y + zx * z + from.x;
    values[at++] = xy * x + yy * y + zy * z + from.y;
    values[at++] = xz * x + yz * y + zz * z + from.z;
  }
}

/** A smaller displacement is no move. Chosen by hand: with less, jitter keeps a scene from coming to rest. */
export const STILL_METRES = 1e-3;

/** The most that a point within `radius` of the origin moves between two transforms, roughly. */
export function displacement(a: Transform, b: Transform, radius: number): number {
  const turned = Math.max(
    distance(a.basis.x, b.basis.x),
    distance(a.basis.y, b.basis.y),
    distance(a.basis.z, b.basis.z),
  );
  return distance(a.origin, b.origin) + radius * turned;
}
