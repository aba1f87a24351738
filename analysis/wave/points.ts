export type Point2 = [x: number, y: number];
export type Point3 = [x: number, y: number, z: number];

export const metresBetween = (a: number[], b: number[]) => Math.hypot(...a.map((value, axis) => value - b[axis]));
