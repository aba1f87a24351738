// The waves between two points that are solved and not sampled: the straight one, and all that are diffracted.
import type { Vector3 } from "three";
import type { Surfaces } from "../surfaces.ts";
import type { Medium } from "../trace-input.ts";
import { sharesBetween, shareThroughMass } from "../transmission.ts";
import { erfc } from "./erfc.ts";
import { Fan, type Route } from "./fan.ts";
import { breadthOf, clearShare } from "./fresnel-zone.ts";
import { lengthOf, pointsOf } from "./path.ts";
import { amplitudeAlong } from "./path-amplitude.ts";
import { type Bounce, companionsOf, groundReflection, type Mirror, wallsAround } from "./reflections.ts";
import { windingRoutes } from "./routes.ts";

/** A route that is narrower than this in every band is left out: 80 dB down. */
const LEAST_BREADTH = 1e-4;

/** One path, before spreading and the air. */
export interface Wave {
  metres: number;
  /** The point that the receiver hears it from. */
  last: Vector3;
  /** Per band. */
  amplitude: number[];
  isReflected: boolean;
}

export interface Waves {
  /** The straight path's amplitude, per band. */
  straight: number[];
  diffracted: Wave[];
  /** The ground's plain reflection. Rays carry its energy, so only its interference with the others is to be counted. */
  ground?: Wave;
}

function scaled(wave: Wave, factor: (band: number) => number): Wave {
  return { ...wave, amplitude: wave.amplitude.map((value, band) => value * factor(band)) };
}

export class WaveFinder {
  private readonly wavenumbers: number[];

  /** Winding paths are ranked in the band `mid`. */
  constructor(
    private readonly surfaces: Surfaces,
    private readonly media: Medium[],
    private readonly mid: number,
  ) {
    this.wavenumbers = media.map(({ hz, speedMetresPerSecond }) => (2 * Math.PI * hz) / speedMetresPerSecond);
  }

  inLight(from: Vector3, to: Vector3): Waves {
    const { surfaces, media, wavenumbers } = this;
    const fan = new Fan(surfaces, from, to, true);
    const passes = (band: number, piece: number) => Math.sqrt(shareThroughMass(media[band].mass[piece]));
    const straight = wavenumbers.map((k, band) => clearShare(fan.intruders, k, ({ piece }) => passes(band, piece)));
    const plain = groundReflection(surfaces, from, to);
    const ground = plain && {
      metres: plain.metres,
      last: plain.point,
      amplitude: media.map((_, band) => this.reflectedBy([{ piece: plain.piece, share: () => 1 }], band)),
      isReflected: true,
    };
    const miss = fan.nearestMiss();
    if (!miss) return { straight, diffracted: [], ground };
    const walls = [from, to].map((end) => wallsAround(surfaces, end));
    const breadth = (k: number) => breadthOf(fan.intruders, miss.intruder, k);
    const grazing = this.wavesOf({ path: miss.path, breadth }, walls, true);
    const stops = (band: number) => 1 - passes(band, miss.intruder.vertex.facets[0].piece);
    const diffracted = [...fan.routes().flatMap((route) => this.wavesOf(route, walls)), ...grazing];
    // The edge stands in the reflection's Fresnel zone too. On a crest, its faces' wave is that same reflection.
    const left = (band: number) => {
      const k = wavenumbers[band];
      const hidden = (breadth(k) * erfc(Math.sqrt(k * (plain?.differenceVia(miss.intruder.at) ?? 0)))) / 2;
      return Math.max(0, 1 - hidden - (grazing[0]?.amplitude[band] ?? 0));
    };
    return {
      straight,
      diffracted: diffracted.map((wave) => scaled(wave, stops)),
      ground: ground && scaled(ground, left),
    };
  }

  inShadow(from: Vector3, to: Vector3): Waves {
    const { surfaces, media } = this;
    const passed = sharesBetween(surfaces, media, from, to);
    const fanned = new Fan(surfaces, from, to, false).routes();
    const walls = [from, to].map((end) => wallsAround(surfaces, end));
    const winding = windingRoutes(surfaces, media[this.mid], [from, to], fanned).flatMap((route) => {
      const points = pointsOf(route.path);
      const segments = points.slice(1).map((point, i) => sharesBetween(surfaces, media, points[i], point));
      const through = (band: number) => Math.sqrt(segments.reduce((share, segment) => share * segment[band], 1));
      return this.wavesOf(route, walls).map((wave) => scaled(wave, through));
    });
    const diffracted = [...fanned.flatMap((route) => this.wavesOf(route, walls)), ...winding];
    const stops = (band: number) => Math.sqrt(1 - passed[band]);
    return { straight: passed.map(Math.sqrt), diffracted: diffracted.map((wave) => scaled(wave, stops)) };
  }

  /** The amplitude that is neither absorbed nor scattered. */
  private reflectedBy(bounces: Bounce[], band: number): number {
    const { absorption, scattering } = this.media[band];
    return bounces.reduce(
      (amplitude, { piece, share }) =>
        amplitude * share(this.wavenumbers[band]) * Math.sqrt((1 - absorption[piece]) * (1 - scattering[piece])),
      1,
    );
  }

  /** A route's own path, and then its reflections. */
  private wavesOf({ path, breadth }: Route, walls: Mirror[][], isSlack = false): Wave[] {
    const { surfaces, wavenumbers } = this;
    const breadths = wavenumbers.map(breadth);
    if (Math.max(...breadths) < LEAST_BREADTH) return [];
    const { grounds, paths, alike } = companionsOf(surfaces, path, walls);
    const own = { ...path, isSlack, mirrors: grounds, bounces: [], last: path.contacts[path.contacts.length - 1].at };
    const waves = [own, ...paths].map((each): Wave => {
      const amplitudeAt = amplitudeAlong(surfaces, each);
      const amplitude = wavenumbers.map(
        (k, band) => amplitudeAt(k) * breadths[band] * this.reflectedBy(each.bounces, band),
      );
      return { metres: lengthOf(pointsOf(each)), last: each.last, amplitude, isReflected: each !== own };
    });
    if (!alike) return waves;
    const { metres, last, bounces } = alike;
    return [
      ...waves,
      { ...scaled(waves[0], (band) => this.reflectedBy(bounces, band)), metres, last, isReflected: true },
    ];
  }
}
