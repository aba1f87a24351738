// Half-planes all round the straight line. Their ways are gathered into routes, one for each side of an obstacle where
// the way is locally shortest, and each route is weighted by how far round the line it stays nearly as short.
import { MathUtils, Vector3 } from "three";
import type { Surfaces } from "../surfaces.ts";
import { scaledErfc } from "./erfc.ts";
import { type Intruder, intruderIn, opacity } from "./fresnel-zone.ts";
import { directionTo, type Path, pointsOf } from "./path.ts";
import { Section, type WayRound } from "./ways-round.ts";

/** An even number. Chosen by hand: an opening that falls between two of them is left to the search. */
const HALF_PLANES = 72;
const STEP_RADIANS = (2 * Math.PI) / HALF_PLANES;
/** The first half-plane is turned by this, so that none lies in a level floor or an upright wall. */
const FIRST_RADIANS = 1e-3;
/** The shortest way of a route is placed to within a step halved this many times: 0.04°. */
const HALVINGS = 7;
/** Between two half-planes the integral takes this many samples, which resolve a detour of a thousand wavelengths. */
const SAMPLES_PER_STEP = 16;
/** The shortest are kept. Chosen by hand: more take longer in a forest, and add little. */
const MAX_ROUTES = 12;
/** A rise of less than this share between two minima comes from facets. Those of a sphere of 12 sides make 0.15. */
const RIPPLE_SHARE = 0.2;
/** Such ripples are averaged over this many half-planes each way: 30° in all, which is one side of twelve. */
const SMOOTHING_STEPS = HALF_PLANES / 24;
/**
 * Limits the bright spot right behind a sphere. Beyond this it is a few centimetres wide, and its height depends on how
 * round the mesh is. Chosen by hand: less dims broader spots too.
 */
const MAX_BREADTH = 8;

interface Way extends WayRound {
  section: Section;
  radians: number;
  /** Where the straight line is clear: what this way passes outside of. */
  intruder?: Intruder;
  /** The same way in the half-planes before and after. */
  neighbours: (Way | undefined)[];
}

export interface Route {
  path: Path;
  /** Its amplitude over that of the same path round endless, straight edges. */
  breadth(wavenumber: number): number;
}

/** Gathers neighbouring ways round each local minimum (a watershed). Each group, and their list, starts with the shortest. */
function groupsOf(ways: Way[]): Way[][] {
  const groupOf = new Map<Way | undefined, Way[]>();
  for (const way of ways.toSorted((a, b) => a.differenceMetres - b.differenceMetres)) {
    const [group = [], other] = way.neighbours
      .flatMap((neighbour) => (groupOf.has(neighbour) ? [groupOf.get(neighbour) ?? []] : []))
      .sort(([a], [b]) => a.differenceMetres - b.differenceMetres);
    const isRipple = other && other !== group && way.differenceMetres < (1 + RIPPLE_SHARE) * other[0].differenceMetres;
    for (const member of isRipple ? [way, ...other] : [way]) {
      group.push(member);
      groupOf.set(member, group);
    }
  }
  return [...new Set(groupOf.values())].sort(([a], [b]) => a.differenceMetres - b.differenceMetres);
}

/** The mean path difference of a way and its neighbours within a route. It moves a parabola, and does not widen it. */
function smoothedMetres(way: Way, route: Way[]): number {
  let [total, count] = [way.differenceMetres, 1];
  let [before, after] = way.neighbours;
  for (let step = 1; step <= SMOOTHING_STEPS && before && after; step++) {
    if (!route.includes(before) || !route.includes(after)) break;
    const weight = step === SMOOTHING_STEPS ? 0.5 : 1;
    total += weight * (before.differenceMetres + after.differenceMetres);
    count += 2 * weight;
    [before, after] = [before.neighbours[0], after.neighbours[1]];
  }
  return total / count;
}

/** Evenly spread round the line: how much longer a route's ways are than its `best`, which may lie between two of them. */
function samplesOf(ways: Way[], best: Way): { extraMetres: number; way: Way }[] {
  const isMinimum = (way: Way) =>
    way.neighbours.every((other) => !other || other.differenceMetres >= way.differenceMetres);
  const hasRipples = ways.filter(isMinimum).length > 1;
  const lengths = new Map(ways.map((way) => [way, hasRipples ? smoothedMetres(way, ways) : way.differenceMetres]));
  const leastMetres = hasRipples ? Math.min(...lengths.values()) : best.differenceMetres;
  // The root of the extra length is straight where the length is a parabola, so it is what is interpolated.
  const rootOf = (way: Way) => Math.sqrt(Math.max(0, (lengths.get(way) ?? way.differenceMetres) - leastMetres));
  const [shortest] = ways;
  const beyondBest = hasRipples ? undefined : shortest.neighbours[best.radians > shortest.radians ? 1 : 0];
  return ways.flatMap((way) =>
    way.neighbours.flatMap((other = way) => {
      const passesBest = (way === shortest && other === beyondBest) || (way === beyondBest && other === shortest);
      const [here, there] = [rootOf(way), passesBest ? -rootOf(other) : rootOf(other)];
      return Array.from({ length: SAMPLES_PER_STEP / 2 }, (_, i) => ({
        extraMetres: MathUtils.lerp(here, there, (i + 0.5) / SAMPLES_PER_STEP) ** 2,
        way,
      }));
    }),
  );
}

/** A way outside a thin thing counts for little, because the way inside it is not narrowed by that thing either. */
function weightOf({ intruder, differenceMetres, nearSideMetres }: Way, wavenumber: number): number {
  if (intruder) return opacity(intruder, wavenumber);
  return nearSideMetres === undefined ? 1 : 1 - Math.exp(-wavenumber * Math.max(0, differenceMetres - nearSideMetres));
}

const unlikeness = (a: Way, b: Way) => Math.abs(Math.sqrt(a.differenceMetres) - Math.sqrt(b.differenceMetres));
const mostLike = (way: Way, others: Way[]): Way | undefined =>
  others.toSorted((a, b) => unlikeness(way, a) - unlikeness(way, b))[0];

export class Fan {
  /** Per half-plane. There are none where the straight line is blocked. */
  readonly intruders: (Intruder | undefined)[] = [];
  private readonly sections: Section[];
  private readonly ways: Way[][];

  constructor(
    private readonly surfaces: Surfaces,
    private readonly from: Vector3,
    private readonly to: Vector3,
    isClear: boolean,
  ) {
    const angles = Array.from({ length: HALF_PLANES }, (_, i) => FIRST_RADIANS + i * STEP_RADIANS);
    this.sections = angles.map((radians) => this.sectionAt(radians));
    this.ways = this.sections.map((section, i) => {
      const ways = this.waysIn(section, angles[i]);
      if (!isClear) return ways;
      const intruder = intruderIn(section, ways[0]?.corners);
      this.intruders.push(intruder);
      return intruder ? ways.slice(0, 1).map((way) => ({ ...way, intruder })) : [];
    });
    for (const [i, ways] of this.ways.entries()) {
      for (const way of ways) {
        const next = mostLike(way, this.ways[(i + 1) % HALF_PLANES]);
        if (next && mostLike(next, ways) === way) [way.neighbours[1], next.neighbours[0]] = [next, way];
      }
    }
  }

  /** Shortest first. */
  routes(): Route[] {
    return groupsOf(this.ways.flat())
      .slice(0, MAX_ROUTES)
      .map((ways) => this.routeOf(ways[0], ways));
  }

  /** The path by the corner that a clear line passes closest. It is slack, but its reflections may not be. */
  nearestMiss(): { path: Path; intruder: Intruder } | undefined {
    const lengths = this.intruders.map((intruder) => intruder?.nearMetres ?? Infinity);
    const index = lengths.indexOf(Math.min(...lengths));
    const intruder = this.intruders[index];
    if (!intruder) return undefined;
    const path = this.sections[index].pathOver([intruder.vertex], -1);
    return { path, intruder };
  }

  private sectionAt(radians: number): Section {
    const along = directionTo(this.to, this.from);
    const up = Math.abs(along.y) < 0.99 ? new Vector3(0, 1, 0) : new Vector3(1, 0, 0);
    const side = up.projectOnPlane(along).normalize().applyAxisAngle(along, radians);
    return new Section(this.surfaces, this.from, this.to, side);
  }

  private waysIn(section: Section, radians: number): Way[] {
    return section
      .ways()
      .filter(({ corners }) => corners.length > 0)
      .map((way) => ({ ...way, section, radians, neighbours: [undefined, undefined] }));
  }

  private refined(given: Way): Way {
    let best = given;
    for (let halvings = 1; halvings <= HALVINGS; halvings++) {
      for (const radians of [-1, 1].map((sign) => best.radians + (sign * STEP_RADIANS) / 2 ** halvings)) {
        const other = mostLike(best, this.waysIn(this.sectionAt(radians), radians));
        // A much shorter way is another one, which has its own route.
        if (
          other &&
          other.differenceMetres < best.differenceMetres &&
          other.differenceMetres > given.differenceMetres / 2
        )
          best = other;
      }
    }
    return best;
  }

  private routeOf(shortest: Way, ways: Way[]): Route {
    const best = this.refined(shortest);
    const path = best.section.pathOver(best.corners);
    const samples = samplesOf(ways, best);
    // Turned by a small angle φ, the way round straight edges grows by this times φ².
    const points = pointsOf(path);
    const growthMetres = points.slice(1).reduce((total, point, i) => {
      const segment = point.clone().sub(points[i]);
      return total + segment.dot(best.section.plane.side) ** 2 / segment.length() / 2;
    }, 0);
    const breadth = (wavenumber: number) => {
      let total = 0;
      for (const { extraMetres, way } of samples)
        total += Math.exp(-wavenumber * extraMetres) * weightOf(way, wavenumber);
      const straightRadians = Math.PI * scaledErfc(Math.sqrt(wavenumber * growthMetres));
      return Math.min(MAX_BREADTH, (total * STEP_RADIANS) / SAMPLES_PER_STEP / straightRadians);
    };
    return { path, breadth };
  }
}
