// Follows a specular path back from where it is heard, towards an image of its source.
import { Ray, Vector3 } from "three";
import { mirrorShare } from "../diffraction/mirror-size.ts";
import type { Surfaces } from "../surfaces.ts";

/** A path leaves a surface from this far off it. */
const OFFSET_METRES = 1e-5;
/** It must end this near its source. */
const TOLERANCE_METRES = 0.01;

export interface Mirror {
  /** The source's image before this bounce, the bounce, and the next point on the way to the receiver. */
  points: Vector3[];
  normal: Vector3;
  piece: number;
}

/** `undefined` where the path misses a face, or something is in its way. */
export function mirrorsAlong(
  surfaces: Surfaces,
  [source, image, receiver]: Vector3[],
  bounces: number,
): Mirror[] | undefined {
  const ray = new Ray(receiver.clone()).lookAt(image);
  const mirrors: Mirror[] = [];
  let leftMetres = image.distanceTo(receiver);
  while (mirrors.length < bounces) {
    const hit = surfaces.cast(ray, leftMetres);
    if (!hit) return undefined;
    const [next, point] = [ray.origin.clone(), ray.at(hit.distanceMetres, new Vector3())];
    leftMetres -= hit.distanceMetres;
    ray.origin.copy(point).addScaledVector(hit.normal, OFFSET_METRES);
    ray.direction.reflect(hit.normal);
    mirrors.push({ points: [ray.at(leftMetres, new Vector3()), point, next], normal: hit.normal, piece: hit.piece });
  }
  const arrives = ray.at(leftMetres, new Vector3()).distanceTo(source) < TOLERANCE_METRES;
  return arrives && surfaces.sees(ray.origin, source) ? mirrors : undefined;
}

/** What faces that are smaller than their Fresnel zones leave of the path, by wavenumber. */
export function sizeShareOf(surfaces: Surfaces, mirrors: Mirror[]): (wavenumber: number) => number {
  const shares = mirrors.map(({ points, normal }) => mirrorShare(surfaces, points, normal));
  return (wavenumber) => shares.reduce((left, shareAt) => left * shareAt(wavenumber), 1);
}
