// The strongest specular reflections, solved exactly so that they can interfere. The rays carry their energy.
import { Ray, type Vector3 } from "three";
import type { Pair } from "../../scenario/scenario.ts";
import { seededRandom } from "../../signal/random.ts";
import { spreadDirections } from "../ray-walk.ts";
import type { Surfaces } from "../surfaces.ts";
import type { Medium } from "../trace-input.ts";
import { mirrorsAlong, sizeShareOf } from "./mirror-walk.ts";

export interface MirrorPath {
  seconds: number;
  /** Per band, on the scale where the direct sound in free field, without air, is 1/d. */
  amplitude: number[];
}

/**
 * The early sound, as C80 has it, lasts this long. After it only an echo interferes, with the ground at either end. The
 * rest is too dense to be solved in full, and a part of it would tilt the decay.
 */
const EARLY_SECONDS = 0.08;
const ECHO_BOUNCES = 3;
/** They look for the source's images. Chosen by hand: fewer miss a small or far wall, whose reflection is faint. */
const SEARCH_RAYS = 2048;
/** Only the strongest are kept. Chosen by hand: more are so dense that their interference averages out. */
const MOST_PATHS = 48;
/** Chosen by hand, to bound the search in a small room, where the strongest paths have fewer. */
const MOST_BOUNCES = 5;
/** Images that agree to this are one. */
const TOLERANCE_METRES = 1e-3;
/** A ray leaves a surface from this far off it. */
const OFFSET_METRES = 1e-5;

interface Image {
  position: Vector3;
  bounces: number;
}

export class MirrorPaths {
  private readonly imagesBySource = new Map<string, Image[]>();

  constructor(
    private readonly surfaces: Surfaces,
    private readonly media: Medium[],
  ) {}

  /** Strongest first. */
  solve({ source, receiver }: Pair): MirrorPath[] {
    const [from, to] = [source, receiver].map(({ position }) => this.surfaces.local(position));
    const images = this.imagesBySource.get(source.name) ?? this.imagesOf(from);
    this.imagesBySource.set(source.name, images);
    const earlyMetres = from.distanceTo(to) + EARLY_SECONDS * this.media[0].speedMetresPerSecond;
    return images
      .filter(({ position, bounces }) => bounces <= ECHO_BOUNCES || position.distanceTo(to) < earlyMetres)
      .flatMap((image) => this.pathOf(image, from, to) ?? [])
      .sort((a, b) => Math.hypot(...b.amplitude) - Math.hypot(...a.amplitude))
      .slice(0, MOST_PATHS);
  }

  private imagesOf(source: Vector3): Image[] {
    const images = new Map<string, Image>();
    for (const direction of spreadDirections(SEARCH_RAYS, seededRandom(0))) {
      const ray = new Ray(source.clone(), direction);
      const position = source.clone();
      for (let bounces = 1; bounces <= MOST_BOUNCES; bounces++) {
        const hit = this.surfaces.cast(ray);
        if (!hit) break;
        const { origin } = ray.recast(hit.distanceMetres);
        position.sub(origin).reflect(hit.normal).add(origin);
        // The odd shift keeps round coordinates away from where the rounding flips.
        const key = position.toArray().map((metres) => Math.round(metres / TOLERANCE_METRES + Math.SQRT1_2));
        images.set(key.join(), { position: position.clone(), bounces });
        origin.addScaledVector(hit.normal, OFFSET_METRES);
        ray.direction.reflect(hit.normal);
      }
    }
    return [...images.values()];
  }

  private pathOf({ position, bounces }: Image, source: Vector3, receiver: Vector3): MirrorPath | undefined {
    const { surfaces, media } = this;
    const mirrors = mirrorsAlong(surfaces, [source, position, receiver], bounces);
    if (!mirrors) return undefined;
    const metres = position.distanceTo(receiver);
    const sizeShareAt = sizeShareOf(surfaces, mirrors);
    const amplitude = media.map(({ absorption, scattering, airPerMetre, hz, speedMetresPerSecond }) => {
      const mirrored = mirrors.reduce((left, { piece }) => left * (1 - absorption[piece]) * (1 - scattering[piece]), 1);
      const sizeShare = sizeShareAt((2 * Math.PI * hz) / speedMetresPerSecond);
      return (sizeShare * Math.sqrt(mirrored * Math.exp(-airPerMetre * metres))) / metres;
    });
    // A path that runs along a face or through an edge has no Fresnel zone.
    if (!amplitude.every(Number.isFinite)) return undefined;
    return { seconds: metres / media[0].speedMetresPerSecond, amplitude };
  }
}
