import { indexOfMax } from "../signal/series.ts";

/** A unit vector in the head's frame: x right, y up, z back. */
export type Direction = [number, number, number];

export function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Evenly spread, on a golden spiral. */
export function sphereDirections(count: number): Direction[] {
  return Array.from({ length: count }, (_, i) => {
    const y = 1 - (2 * i + 1) / count;
    const [radius, angle] = [Math.sqrt(1 - y * y), i * Math.PI * (3 - Math.sqrt(5))];
    return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
  });
}

export function nearest<T extends { direction: Direction }>(all: T[], to: Direction): T {
  return all[indexOfMax(all.map(({ direction }) => dot(direction, to)))];
}

/** As in extension/dsp/spatial/spherical_harmonics.h. */
export function harmonicsOf([x, y, z]: Direction): number[] {
  const [root3, root5, root15] = [3, 5, 15].map(Math.sqrt);
  const firstOrder = [x, y, z].map((axis) => root3 * axis);
  const products = [x * y, y * z, x * z].map((product) => root15 * product);
  return [1, ...firstOrder, ...products, (root5 / 2) * (3 * x * x - 1), (root15 / 2) * (y * y - z * z)];
}
