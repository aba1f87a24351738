// The routes of a hidden source: those of the fan, and winding ones where those are shorter.
import { Ray, type Vector3 } from "three";
import { energyToDb } from "../../signal/series.ts";
import type { Surfaces } from "../surfaces.ts";
import type { Medium } from "../trace-input.ts";
import { sharesBetween, shareThroughMass } from "../transmission.ts";
import type { Route } from "./fan.ts";
import { gapsAlong } from "./gaps.ts";
import { type Path, pathDifferenceMetres, pointsOf } from "./path.ts";
import { contactsBetween, type Toll, windingPath } from "./search.ts";
import { SHUT_METRES } from "./ways-round.ts";

/** A winding path that is longer than the straight line by more is not found. A round figure that bounds the time. */
const MAX_PATH_DIFFERENCE_METRES = 200;
/** With a path difference under this, the fan's route is taken for the best. Chosen by hand: less searches more often. */
const SHORT_METRES = 1;
/** A winding path is another route only if its path difference is under this share of the fan's. Chosen by hand. */
const NEW_ROUTE_SHARE = 0.75;
/** The search counts a decibel of transmission loss as this much extra length. */
const METRES_PER_DB = 1;
/** A path that bends passes only what transmits more than this, like doors and panes. Less takes far longer indoors. */
const LIGHT_SHARE = 1e-4;

/** `medium` is the band that paths are ranked in. */
export function windingRoutes(surfaces: Surfaces, medium: Medium, ends: Vector3[], fanned: Route[]): Route[] {
  const differenceOf = (path: Path) => pathDifferenceMetres(pointsOf(path));
  const fannedMetres = fanned.length > 0 ? differenceOf(fanned[0].path) : Infinity;
  if (fannedMetres < SHORT_METRES) return [];
  const straightMetres = ends[0].distanceTo(ends[1]);
  const limitMetres = Math.min(NEW_ROUTE_SHARE * fannedMetres, MAX_PATH_DIFFERENCE_METRES);
  const candidates = contactsBetween(surfaces, ends, straightMetres + limitMetres);
  const clear: Toll = (from, to) => (surfaces.sees(from, to) ? 0 : Infinity);
  const lossMetres: Toll = (from, to) => -METRES_PER_DB * energyToDb(sharesBetween(surfaces, [medium], from, to)[0]);
  const ray = new Ray();
  const light: Toll = (from, to) => {
    ray.origin.copy(from);
    const hit = surfaces.cast(ray.lookAt(to), from.distanceTo(to));
    if (!hit) return 0;
    return shareThroughMass(medium.mass[hit.piece]) > LIGHT_SHARE ? lossMetres(from, to) : Infinity;
  };
  const search = (toll: Toll, metres: number) => {
    const path = windingPath(surfaces, candidates, ends, { toll, maxMetres: straightMetres + metres });
    return path && gapsAlong(surfaces, path).every(({ widthMetres }) => widthMetres >= SHUT_METRES) ? path : undefined;
  };
  const open = search(clear, limitMetres);
  const openMetres = open ? NEW_ROUTE_SHARE * differenceOf(open) : limitMetres;
  const through = search(light, Math.min(openMetres, lossMetres(ends[0], ends[1])));
  return [open, through].flatMap((path) => (path ? [{ path, breadth: () => 1 }] : []));
}
