// A rigid sphere on or over rigid ground, by the method of fundamental solutions (Kupradze and Aleksidze). Point sources
// inside the sphere, each with its image, are fitted by least squares so that no air flows through its surface.
import { type Complex, over, plus, polar, scaled, times } from "./complex.ts";
import { metresBetween, type Point3 } from "./points.ts";

/** Its middle is the origin, and the ground is `height` under that. */
export interface Boulder {
  radius: number;
  height: number;
}

/**
 * The sources lie at this share of the radius, and the fit is made at more points than there are sources. Chosen by hand:
 * twice as many of both change the bass behind a boulder of 2.4 m by under 0.2 dB. They do not reach the mid band.
 */
const FIT = { depth: 0.6, sources: 120, points: 360 };
/** Of the diagonal. It keeps the normal equations solvable. */
const DAMPING = 1e-12;

/** Evenly spread, along a golden spiral. */
function directions(count: number): Point3[] {
  return Array.from({ length: count }, (_, index) => {
    const [y, radians] = [1 - (2 * index + 1) / count, index * Math.PI * (3 - Math.sqrt(5))];
    return [Math.sqrt(1 - y * y) * Math.cos(radians), y, Math.sqrt(1 - y * y) * Math.sin(radians)];
  });
}

const dot = (a: Complex[], b: Complex[]) =>
  a.reduce<Complex>((sum, [real, imaginary], index) => plus(sum, times([real, -imaginary], b[index])), [0, 0]);

/** The weights of `columns` whose sum best cancels `wanted`. */
function fit(columns: Complex[][], wanted: Complex[]): Complex[] {
  const rows = columns.map((one) => [...columns, wanted].map((other) => dot(one, other)));
  for (const [index, row] of rows.entries()) row[index] = scaled(row[index], 1 + DAMPING);
  for (const [index, pivot] of rows.entries()) {
    for (const row of rows) {
      if (row === pivot) continue;
      const factor = scaled(over(row[index], pivot[index]), -1);
      for (let at = index; at < row.length; at++) row[at] = plus(row[at], times(factor, pivot[at]));
    }
  }
  return rows.map((row, index) => scaled(over(row[columns.length], row[index]), -1));
}

/** Each receiver's pressure over that of the free field. */
export function boulderPressures(
  wavenumber: number,
  { radius, height }: Boulder,
  source: Point3,
  receivers: Point3[],
): Complex[] {
  const at = (direction: Point3, metres: number) => direction.map((value) => value * metres) as Point3;
  const withImage = (from: Point3, field: (from: Point3) => Complex) =>
    plus(field(from), field([from[0], -2 * height - from[1], from[2]]));
  const wave = (from: Point3, to: Point3) => polar(1 / metresBetween(from, to), wavenumber * metresBetween(from, to));
  const normals = directions(FIT.points).filter(([, y]) => y * radius > -height);
  const flowsOf = (one: Point3) =>
    normals.map((normal) =>
      withImage(one, (from) => {
        const point = at(normal, radius);
        const metres = metresBetween(from, point);
        const cosine = normal.reduce((sum, value, axis) => sum + value * (point[axis] - from[axis]), 0) / metres;
        return times(wave(from, point), [-cosine / metres, cosine * wavenumber]);
      }),
    );
  const inner = directions(FIT.sources).map((direction) => at(direction, FIT.depth * radius));
  const weights = fit(inner.map(flowsOf), flowsOf(source));
  return receivers.map((receiver) => {
    const pressureOf = (one: Point3) => withImage(one, (from) => wave(from, receiver));
    const all = inner.reduce(
      (sum, one, index) => plus(sum, times(weights[index], pressureOf(one))),
      pressureOf(source),
    );
    return over(all, wave(source, receiver));
  });
}
