// The exact field of a point source and a rigid half-plane: Sommerfeld's two-valued solution, as Carslaw (1899) gave it
// for a point source. The screen is x = 0, y < 0, so its edge is the z axis.
import { type Complex, over, plus, polar, scaled, squareRoot, times } from "./complex.ts";
import { metresBetween, type Point3 } from "./points.ts";

/** The trapezoid rule's step and reach in the logarithm of the variable. They leave an error near 1e-5. */
const LOG_STEP = 0.25;
const LOG_REACH = 14;

/** Round the edge, from the face that looks along −x. */
const angleOf = ([x, y]: Point3) => Math.PI + Math.atan2(x, y);

interface Distances {
  /** The shortest way by the edge. */
  overEdgeMetres: number;
  /** Four times the product of the two distances from the edge. */
  spreadSquareMetres: number;
}

/** The source's wave on one sheet of the two-sheeted space, `radians` round the edge from the source. */
function twoValuedWave(
  wavenumber: number,
  { overEdgeMetres, spreadSquareMetres }: Distances,
  radians: number,
): Complex {
  const cosine = Math.cos(radians / 2);
  const spread = spreadSquareMetres * cosine * cosine;
  // The integral of exp(ikR) / R / (1 + s²) over s > 0, where R² = overEdge² + spread s², is taken along s = u exp(iπ/4).
  // There it decays and does not oscillate.
  let sum: Complex = [0, 0];
  for (let logarithm = -LOG_REACH; logarithm <= LOG_REACH; logarithm += LOG_STEP) {
    const u = Math.exp(logarithm);
    const metres = squareRoot([overEdgeMetres ** 2, spread * u * u]);
    const wave = polar(u * Math.exp(-wavenumber * metres[1]), wavenumber * metres[0] + Math.PI / 4);
    sum = plus(sum, over(wave, times(metres, [1, u * u])));
  }
  const edgeWave = scaled(sum, LOG_STEP / Math.PI);
  if (cosine <= 0) return edgeWave;
  const straightMetres = Math.sqrt(overEdgeMetres ** 2 - spread);
  return plus(polar(1 / straightMetres, wavenumber * straightMetres), scaled(edgeWave, -1));
}

/** Each receiver's pressure over that of the free field. */
export function halfPlanePressures(wavenumber: number, source: Point3, receivers: Point3[]): Complex[] {
  return receivers.map((receiver) => {
    const [near, far] = [source, receiver].map(([x, y]) => Math.hypot(x, y));
    const distances = {
      overEdgeMetres: Math.hypot(near + far, receiver[2] - source[2]),
      spreadSquareMetres: 4 * near * far,
    };
    const ofSource = twoValuedWave(wavenumber, distances, angleOf(receiver) - angleOf(source));
    const ofImage = twoValuedWave(wavenumber, distances, angleOf(receiver) + angleOf(source));
    const metres = metresBetween(source, receiver);
    return times(plus(ofSource, ofImage), polar(metres, -wavenumber * metres));
  });
}
