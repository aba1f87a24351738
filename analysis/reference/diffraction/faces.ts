// The surface under a path's segment, next to a contact. It mirrors the wave, which makes a blunt edge louder than a knife's.
import { Line3, MathUtils, type Plane, Ray, type Vector3 } from "three";
import type { Surfaces } from "../surfaces.ts";
import { type Contact, directionTo } from "./path.ts";
import type { Face } from "./path-integral.ts";
import { FLAT_SINE } from "./section.ts";
import { STAND_OFF_METRES } from "./ways-round.ts";

/**
 * A face at an angle a under a segment mirrors the wave over a length of this over ka². It is fitted to the exact
 * solution for a cylinder: half of it is 1 dB too loud, and twice is 1 dB too quiet in the low band.
 */
const FACE_RADIANS = 3;
/** Faces are sought on circles round a contact, from this radius, which grows by this factor. Finer steps take longer. */
const FIRST_RADIUS_METRES = 0.02;
const RADIUS_GROWTH = 1.4;
/** Half of such a circle is followed in this many chords. */
const CHORDS = 6;
/** Under this share of a contact's height over a mirror, a surface is taken for that mirror. Chosen by hand. */
const MIRROR_HEIGHT_SHARE = 0.1;
/** A leg grazes a face at less than this, 20°. Chosen by hand: the integral holds for small angles only. */
const GRAZING_RADIANS = 0.35;
/** These place a face's far corner to within 1 % of its distance. */
const CORNER_HALVINGS = 10;

/** From a contact towards the point before or after it. */
export interface Leg {
  at: Vector3;
  along: Vector3;
  inwards: Vector3;
  metres: number;
  isHalf?: boolean;
}

export function legTo(other: Vector3, at: Vector3, outwards: Vector3): Leg {
  const along = directionTo(other, at);
  return { at, along, inwards: outwards.clone().projectOnPlane(along).setLength(-1), metres: at.distanceTo(other) };
}

/** Two contacts share the surface between them. */
export function halfOf(leg: Leg): Leg {
  return { ...leg, metres: leg.metres / 2, isHalf: true };
}

export function depthUnderMiddle(surfaces: Surfaces, { at, along, inwards, metres }: Leg): number {
  return surfaces.cast(new Ray(at.clone().addScaledVector(along, metres / 2), inwards))?.distanceMetres ?? Infinity;
}

/** Where a circle round the contact first meets a surface, going down from the leg. */
function surfaceAt(surfaces: Surfaces, leg: Leg, radius: number, mirrors: Plane[]) {
  const { at, along, inwards } = leg;
  const onCircle = (radians: number) =>
    at
      .clone()
      .addScaledVector(along, radius * Math.cos(radians))
      .addScaledVector(inwards, radius * Math.sin(radians));
  for (let chord = 0; chord < CHORDS; chord++) {
    const [from, to] = [chord, chord + 1].map((i) => onCircle((Math.PI * i) / CHORDS));
    const ray = new Ray(from, directionTo(to, from));
    const hit = surfaces.cast(ray, from.distanceTo(to));
    if (!hit) continue;
    const point = ray.recast(hit.distanceMetres).origin;
    const isMirror = (plane: Plane) => plane.distanceToPoint(point) < MIRROR_HEIGHT_SHARE * plane.distanceToPoint(at);
    return mirrors.some(isMirror)
      ? undefined
      : { point, normal: hit.normal, radians: along.angleTo(directionTo(point, at)) };
  }
  return undefined;
}

/**
 * The far corner of a flat face that a leg almost grazes, if the leg's Fresnel zone takes it in. It shades the contact
 * although the path does not touch it, so a coarse mesh would be too loud without it.
 */
export function grazedCorner(surfaces: Surfaces, leg: Leg, mirrors: Plane[], wavenumber: number): Contact | undefined {
  let last = surfaceAt(surfaces, leg, FIRST_RADIUS_METRES, mirrors);
  if (!last || last.radians > GRAZING_RADIANS) return undefined;
  const { normal } = last;
  let [near, far] = [FIRST_RADIUS_METRES, leg.metres / 2];
  const isOnFace = (found: typeof last | undefined) => found && found.normal.distanceTo(normal) < FLAT_SINE;
  if (far <= near || isOnFace(surfaceAt(surfaces, leg, far, mirrors))) return undefined;
  for (let halvings = 0; halvings < CORNER_HALVINGS; halvings++) {
    const radius = Math.sqrt(near * far);
    const found = surfaceAt(surfaces, leg, radius, mirrors);
    if (found && isOnFace(found)) [near, last] = [radius, found];
    else far = radius;
  }
  const beyond = surfaceAt(surfaces, leg, RADIUS_GROWTH * far, mirrors);
  const isConvex = !beyond || beyond.radians > last.radians;
  // A facet that ends within the first radii may not be the contact's own.
  if (near < RADIUS_GROWTH * FIRST_RADIUS_METRES || !isConvex || wavenumber * near * last.radians ** 2 > FACE_RADIANS)
    return undefined;
  const at = last.point.addScaledVector(normal, STAND_OFF_METRES);
  return surfaces.sees(leg.at, at)
    ? { at, edge: new Line3(at, at), outwards: leg.inwards.clone().negate() }
    : undefined;
}

/** How long a face must be to mirror the whole wave. */
export function mirroringMetres({ radians }: Face, wavenumber: number): number {
  return FACE_RADIANS / (wavenumber * radians ** 2);
}

/** A face that ends too soon mirrors only its share. `mirrors` are no faces: their reflections are paths of their own. */
export function faceUnder(surfaces: Surfaces, leg: Leg, mirrors: Plane[], wavenumber: number): Face {
  let face: Face = { radians: Math.PI, share: 0 };
  for (let radius = FIRST_RADIUS_METRES; ; radius *= RADIUS_GROWTH) {
    const radians = surfaceAt(surfaces, leg, Math.min(radius, leg.metres), mirrors)?.radians;
    if (radians === undefined) return face;
    const share = (wavenumber * Math.min(radius, leg.metres) * radians ** 2) / FACE_RADIANS;
    if (share >= 1 && face.share > 0)
      return { radians: MathUtils.mapLinear(1, face.share, share, face.radians, radians), share: 1 };
    if (share >= 1 || radius >= leg.metres) return { radians, share: leg.isHalf ? Math.min(1, share) : 1 };
    face = { radians, share };
  }
}
