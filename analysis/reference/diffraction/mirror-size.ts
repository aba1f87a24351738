// A wall that is smaller than the Fresnel zone of a reflection mirrors only its share of the wave.
import { Ray, Vector3 } from "three";
import type { Surfaces } from "../surfaces.ts";
import { erfc } from "./erfc.ts";
import { directionTo } from "./path.ts";

/** A wall's end is sought at distances that start here and grow by this factor. Finer steps take longer. */
const FIRST_METRES = 0.02;
const GROWTH = 1.5;
/** Beyond this a wall is as good as endless. It is the low band's zone at some 100 m. */
const ENDLESS_METRES = 16;
/** The search runs this far in front of the wall, and allows as much unevenness. Chosen by hand. */
const LIFT_METRES = 0.02;

/** A wall that meets another goes on in that one's mirror image. */
function extentMetres(surfaces: Surfaces, point: Vector3, normal: Vector3, along: Vector3): number {
  const ray = new Ray(point.clone().addScaledVector(normal, LIFT_METRES), along);
  const freeMetres = surfaces.cast(ray, ENDLESS_METRES)?.distanceMetres ?? ENDLESS_METRES;
  for (let metres = FIRST_METRES; metres < freeMetres; metres *= GROWTH) {
    const down = new Ray(ray.at(metres, new Vector3()), normal.clone().negate());
    if (!surfaces.cast(down, 2 * LIFT_METRES)) return metres / Math.sqrt(GROWTH);
  }
  return Infinity;
}

/** The amplitude, as a function of the wavenumber, of the reflection at the middle one of three points. */
export function mirrorShare(
  surfaces: Surfaces,
  [from, point, to]: Vector3[],
  normal: Vector3,
): (wavenumber: number) => number {
  const heading = directionTo(to, point);
  const slant = heading.clone().projectOnPlane(normal);
  const first = (
    slant.lengthSq() > 0 ? slant : new Vector3(normal.y, normal.z, -normal.x).projectOnPlane(normal)
  ).normalize();
  const axes = [
    { along: first, foreshortening: heading.dot(normal) },
    { along: first.clone().cross(normal), foreshortening: 1 },
  ];
  const extents = axes.map(({ along, foreshortening }) =>
    [along, along.clone().negate()].map((way) => foreshortening * extentMetres(surfaces, point, normal, way)),
  );
  const focalMetres = 1 / (1 / from.distanceTo(point) + 1 / point.distanceTo(to));
  return (wavenumber) => {
    const beyond = (metres: number) => erfc(metres * Math.sqrt(wavenumber / (2 * focalMetres))) / 2;
    return extents.reduce((share, [one, other]) => share * (1 - beyond(one) - beyond(other)), 1);
  };
}
