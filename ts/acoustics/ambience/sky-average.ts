// The sky as the listener hears it: as many of the last fans as its level needs, smoothed.
import { SkyFan } from "../../shared/layouts.ts";
import { mixBands, perBand } from "../math/bands.ts";
import { add, distance, scale, type Vector } from "../math/vector.ts";
import { SAME_PLACE_METRES, type Standpoint } from "../ray-cache.ts";
import { energyOfSky, noiseOf, type Sky, skyOf, sumOfBands } from "./sky-fan.ts";

interface Kept {
  fan: Float64Array;
  listener: Vector;
  stir: number;
}

/** A still listener's sky is settled by this many fans. A moving one's rests on as few as give this much noise. */
const MOST_FANS = 48;
const MOST_MOVING_FANS = 24;
const WANTED_NOISE = 0.08;
const STALEST_METRES = 2.5;
/** With this many since something last moved, the older ones are dropped. */
const ENOUGH_CURRENT = 6;
const EASING_SECONDS = 0.07;
/** Rays give a doorway a sharper edge than sound has. */
const STEEPEST_DB_PER_METRE = 6.5;
/** A slower listener is standing, and then hears the level that belongs there. */
const WALKING_METRES_PER_SECOND = 0.3;
/** In a world that changes, the level may change by this much besides. */
const STEEPEST_DB_PER_STIR = 100;

export class Dome {
  sky?: Sky;
  /** Newest first. */
  private kept: Kept[] = [];
  private premise = "";
  private last?: { listener: Vector; seconds: number; stir: number; jumps: number };

  /** True once more fans would tell nothing new. */
  isSettled(standpoint: Standpoint): boolean {
    const oldest = this.kept[MOST_FANS - 1];
    return (
      oldest !== undefined &&
      this.premise === premiseOf(standpoint) &&
      this.kept.every((kept) => isCurrent(kept, standpoint))
    );
  }

  /** With `mayBeStale`, the world changes without telling, so no fan counts as current. */
  take(fan: Float64Array, standpoint: Standpoint, seconds: number, mayBeStale: boolean): void {
    const { listener, stage, jumps } = standpoint;
    const isNewWorld = this.premise !== premiseOf(standpoint);
    this.premise = premiseOf(standpoint);
    this.kept = [{ fan, listener, stir: stage.stir }, ...(isNewWorld ? [] : this.kept.slice(0, MOST_FANS - 1))];
    const wanted = this.estimate(standpoint, mayBeStale);
    const { last, sky } = this;
    this.last = { listener, seconds, stir: stage.stir, jumps };
    if (!sky || !last || last.jumps !== jumps) {
      this.sky = wanted;
      return;
    }
    const [metres, elapsed] = [distance(last.listener, listener), seconds - last.seconds];
    const isWalking = !isNewWorld && metres > WALKING_METRES_PER_SECOND * elapsed;
    const mostDb = isWalking
      ? STEEPEST_DB_PER_METRE * metres + STEEPEST_DB_PER_STIR * (stage.stir - last.stir)
      : Infinity;
    this.sky = limited(sky, mixSkies(sky, wanted, 1 - Math.exp(-elapsed / EASING_SECONDS)), mostDb);
  }

  private estimate(standpoint: Standpoint, mayBeStale: boolean): Sky {
    const firstStale = this.kept.findIndex((kept) => !isCurrent(kept, standpoint));
    const currentCount = mayBeStale ? 1 : firstStale < 0 ? this.kept.length : firstStale;
    const sum = new Float64Array(SkyFan.size);
    let count = 0;
    for (const kept of this.kept) {
      if (count >= currentCount) {
        const isUseless = count >= MOST_MOVING_FANS || stalenessMetres(kept, standpoint) > STALEST_METRES;
        if (isUseless || currentCount >= ENOUGH_CURRENT || noiseOf(sum) < WANTED_NOISE) break;
      }
      const { fan } = kept;
      for (let at = 0; at < SkyFan.size; at++) sum[at] += fan[at];
      count++;
    }
    return skyOf(sum, count);
  }
}

function premiseOf({ stage, jumps, conditions }: Standpoint): string {
  return `${stage.edition} ${jumps} ${conditions.airPerMetre}`;
}

function stalenessMetres(kept: Kept, { listener, stage }: Standpoint): number {
  return distance(kept.listener, listener) + stage.stir - kept.stir;
}

function isCurrent(kept: Kept, standpoint: Standpoint): boolean {
  return stalenessMetres(kept, standpoint) < SAME_PLACE_METRES;
}

function mixSkies(from: Sky, to: Sky, share: number): Sky {
  const mix = (key: "openness" | "enclosure" | "roofExposure") => from[key] + share * (to[key] - from[key]);
  return {
    octants: from.octants.map(({ energy, pull }, index) => ({
      energy: mixBands(energy, to.octants[index].energy, share),
      pull: add(scale(pull, 1 - share), scale(to.octants[index].pull, share)),
    })),
    openness: mix("openness"),
    enclosure: mix("enclosure"),
    roofExposure: mix("roofExposure"),
  };
}

/** Holds each band within so many decibels of what it was. */
function limited(before: Sky, after: Sky, mostDb: number): Sky {
  const [was, is, most] = [energyOfSky(before), energyOfSky(after), 10 ** (mostDb / 10)];
  const factors = perBand((band) =>
    was[band] > 0 && is[band] > 0 ? Math.min(Math.max(is[band], was[band] / most), was[band] * most) / is[band] : 1,
  );
  const octants = after.octants.map(({ energy, pull }) => {
    const held = perBand((band) => energy[band] * factors[band]);
    return { energy: held, pull: scale(pull, sumOfBands(held) / sumOfBands(energy) || 0) };
  });
  return { ...after, octants };
}
