// Averages the last sky fans into a steady ambience: as many of them as its level needs, smoothed over time.

import { SkyFan } from "../../shared/layouts.ts";
import { mixBands, perBand } from "../math/bands.ts";
import { distance, mixVectors, scale, type Vector } from "../math/vector.ts";
import { SAME_PLACE_METRES, type TraceContext } from "../ray-cache.ts";
import { energyOfSky, noiseOf, type Sky, skyOf, sumOfBands } from "./sky-fan.ts";

interface KeptFan {
  fan: Float64Array;
  listener: Vector;
  motionMetres: number;
}

// The limits below are chosen by hand. Each trades a steadier level against following the listener sooner.

/** This many fans settle the sky for a still listener. */
const MAX_FANS = 48;
/** A moving listener's sky uses at most this many, and stops sooner at `WANTED_NOISE`. */
const MAX_MOVING_FANS = 24;
/** The standard error of the energy, as a share of it: about 0.3 dB. */
const WANTED_NOISE = 0.08;
/** A fan is not used once the listener and the geometry have moved this far. */
const STALEST_METRES = 2.5;
/** With this many fans since the last motion, the older ones are dropped. */
const ENOUGH_CURRENT_FANS = 6;
/** The time constant of the smoothing. */
const EASING_SECONDS = 0.07;
/** Limits the change of level during a walk, since rays give a doorway a sharper edge than sound has. */
const STEEPEST_DB_PER_METRE = 6.5;
/** That limit holds only above this speed, so that a listener who stands gets the true level. */
const WALKING_METRES_PER_SECOND = 0.3;
/** The further change that is allowed for each metre of geometry motion, such as a door's. */
const STEEPEST_DB_PER_MOTION_METRE = 100;

export class SkyAverage {
  sky?: Sky;
  /** Newest first. */
  private kept: KeptFan[] = [];
  private cacheKey = "";
  private last?: { listener: Vector; seconds: number; motionMetres: number; teleports: number };

  /** True once more fans would tell nothing new. */
  isSettled(context: TraceContext): boolean {
    const oldest = this.kept[MAX_FANS - 1];
    return (
      oldest !== undefined &&
      this.cacheKey === cacheKeyOf(context) &&
      this.kept.every((kept) => isCurrent(kept, context))
    );
  }

  /** With `mayBeStale`, changes of the world are not reported, so no earlier fan counts as current. */
  take(fan: Float64Array, context: TraceContext, seconds: number, mayBeStale: boolean): void {
    const { listener, geometry, teleports } = context;
    const isNewWorld = this.cacheKey !== cacheKeyOf(context);
    this.cacheKey = cacheKeyOf(context);
    this.kept = [
      { fan, listener, motionMetres: geometry.motionMetres },
      ...(isNewWorld ? [] : this.kept.slice(0, MAX_FANS - 1)),
    ];
    const wanted = this.estimate(context, mayBeStale);
    const { last, sky } = this;
    this.last = { listener, seconds, motionMetres: geometry.motionMetres, teleports };
    if (!sky || !last || last.teleports !== teleports) {
      this.sky = wanted;
      return;
    }
    const [metres, elapsed] = [distance(last.listener, listener), seconds - last.seconds];
    const isWalking = !isNewWorld && metres > WALKING_METRES_PER_SECOND * elapsed;
    const mostDb = isWalking
      ? STEEPEST_DB_PER_METRE * metres + STEEPEST_DB_PER_MOTION_METRE * (geometry.motionMetres - last.motionMetres)
      : Infinity;
    this.sky = limited(sky, mixSkies(sky, wanted, 1 - Math.exp(-elapsed / EASING_SECONDS)), mostDb);
  }

  private estimate(context: TraceContext, mayBeStale: boolean): Sky {
    const firstStale = this.kept.findIndex((kept) => !isCurrent(kept, context));
    const currentCount = mayBeStale ? 1 : firstStale < 0 ? this.kept.length : firstStale;
    const sum = new Float64Array(SkyFan.size);
    let count = 0;
    for (const kept of this.kept) {
      if (count >= currentCount) {
        const isUseless = count >= MAX_MOVING_FANS || stalenessMetres(kept, context) > STALEST_METRES;
        if (isUseless || currentCount >= ENOUGH_CURRENT_FANS || noiseOf(sum) < WANTED_NOISE) break;
      }
      const { fan } = kept;
      for (let at = 0; at < SkyFan.size; at++) sum[at] += fan[at];
      count++;
    }
    return skyOf(sum, count);
  }
}

function cacheKeyOf({ geometry, teleports, conditions }: TraceContext): string {
  return `${geometry.revision} ${teleports} ${conditions.airPerMetre}`;
}

function stalenessMetres(kept: KeptFan, { listener, geometry }: TraceContext): number {
  return distance(kept.listener, listener) + geometry.motionMetres - kept.motionMetres;
}

function isCurrent(kept: KeptFan, context: TraceContext): boolean {
  return stalenessMetres(kept, context) < SAME_PLACE_METRES;
}

function mixSkies(from: Sky, to: Sky, share: number): Sky {
  const mix = (key: "openness" | "enclosure" | "roofExposure") => from[key] + share * (to[key] - from[key]);
  return {
    octants: from.octants.map(({ energy, meanDirection }, index) => ({
      energy: mixBands(energy, to.octants[index].energy, share),
      meanDirection: mixVectors(meanDirection, to.octants[index].meanDirection, share),
    })),
    openness: mix("openness"),
    enclosure: mix("enclosure"),
    roofExposure: mix("roofExposure"),
  };
}

/** Keeps each band within `mostDb` of its level in `before`. */
function limited(before: Sky, after: Sky, mostDb: number): Sky {
  const [was, is, most] = [energyOfSky(before), energyOfSky(after), 10 ** (mostDb / 10)];
  const factors = perBand((band) =>
    was[band] > 0 && is[band] > 0 ? Math.min(Math.max(is[band], was[band] / most), was[band] * most) / is[band] : 1,
  );
  const octants = after.octants.map(({ energy, meanDirection }) => {
    const held = perBand((band) => energy[band] * factors[band]);
    return { energy: held, meanDirection: scale(meanDirection, sumOfBands(held) / sumOfBands(energy) || 0) };
  });
  return { ...after, octants };
}
