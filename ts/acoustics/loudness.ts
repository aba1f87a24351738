// The stock player's distance curve and cap, as one gain on a physical response, between a floor and a ceiling.

import { TapSums } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import type { AcousticOverrides, SourceTraits } from "./conditions.ts";
import { amplitudeOfDb, MID } from "./math/bands.ts";

/** A physical response, on the scale where direct sound has the energy 1 / distance². */
export interface Levels {
  seconds: number;
  /** No less than the source's radius. */
  metres: number;
  /** A `TapSums`. */
  taps: Float64Array;
  lateEnergy: BandValues;
  /** The reverberant energy of the source's own space. */
  ownEnergy: BandValues;
}

/** The mid band's amplitudes at a volume of 1, before the cap and `max_distance`. */
export interface PlayedLevel {
  seconds: number;
  direct: number;
  whole: number;
  /** True while the whole is still on its way to a new level. */
  isHeld: boolean;
}

interface Loudness {
  /** Multiplies the response. */
  gain: number;
  /** A louder voice would pass the cap. */
  volumeCeiling: number;
  /** Undefined for a hidden source. */
  played?: PlayedLevel;
}

type PartGains = Pick<AcousticOverrides, "directGain" | "earlyGain" | "lateGain" | "decayScale">;

const UNIT_GAINS: PartGains = { directGain: 1, earlyGain: 1, lateGain: 1, decayScale: 1 };
/** What hard ground adds to a source in the open, as an amplitude: it doubles the energy. */
const GROUND_GAIN = Math.SQRT2;
/**
 * The floor counts on no more gain than this from taps that add in phase, since the renderer may drop some. Chosen by
 * hand: more risks falling under the floor, and less is louder than needed.
 */
const TRUSTED_INTERFERENCE = amplitudeOfDb(1.5);
/**
 * Scatter that comes with the direct sound may be this correlated with it by chance, and the ceiling allows for that. It
 * is one and a half standard deviations for 10 ms of the mid band. More makes a sound at its ceiling quieter.
 */
const CHANCE_CORRELATION = 0.25;
/** A source is in sight above this direct amplitude. It is just under the half at the border of a shadow. */
const IN_SIGHT_SHARE = 0.45;
/**
 * A traced reflection appears at once at the rim of its surface, where a real one would swell. So while the source is
 * in sight, a change of level beyond `RIPPLE`, which interference alone can cause, is spread out at `MAX_STEP` per
 * `STEP_SECONDS`. Meanwhile the gain departs from its true value by at most `MAX_SLEW`. All four are chosen by hand:
 * slower is smoother, and wrong for longer.
 */
const RIPPLE = amplitudeOfDb(1.25);
const MAX_STEP = amplitudeOfDb(1);
const STEP_SECONDS = 0.1;
const MAX_SLEW = amplitudeOfDb(6);

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** The mid band's energy at the listener. */
export function heardEnergy(
  { taps, lateEnergy }: Levels,
  { directGain, earlyGain, lateGain, decayScale }: PartGains,
): number {
  return (
    directGain * (directGain * taps[TapSums.midDirect] + earlyGain * taps[TapSums.midCross]) +
    earlyGain * earlyGain * taps[TapSums.midReflections] +
    lateGain * lateGain * decayScale * lateEnergy[MID]
  );
}

/** The same if no two taps interfered, as when the renderer is short of time and moves them into the late reverb. */
function summedEnergy(
  { taps, lateEnergy }: Levels,
  { directGain, earlyGain, lateGain, decayScale }: PartGains,
): number {
  return (
    directGain * directGain * taps[TapSums.midDirect] +
    earlyGain * earlyGain * taps[TapSums.reflectionEnergy + MID] +
    lateGain * lateGain * decayScale * lateEnergy[MID]
  );
}

/** The loudest band's energy as if there were no walls: what they keep from the listener counts as late reverb. */
function energyBeforeWalls(levels: Levels, { directGain, earlyGain, lateGain, decayScale }: PartGains): number {
  const { metres, taps, lateEnergy, ownEnergy } = levels;
  let reflected = 0;
  for (let band = 0; band < 3; band++) {
    const early = taps[TapSums.reflectionEnergy + band];
    const late = Math.max(lateEnergy[band], ownEnergy[band] - early);
    reflected = Math.max(reflected, earlyGain * earlyGain * early + lateGain * lateGain * decayScale * late);
  }
  return (directGain / metres) ** 2 + reflected;
}

/** The factor that keeps the whole within a step of what the direct sound's own change explains. */
function slewOf(now: PlayedLevel, last: PlayedLevel): number {
  const byDirect = now.direct / last.direct;
  const change = now.whole / last.whole;
  const byReflections = change / clamp(change, Math.min(byDirect, 1), Math.max(byDirect, 1));
  if (!last.isHeld && byReflections < RIPPLE && byReflections > 1 / RIPPLE) return 1;
  const step = MAX_STEP ** Math.min((now.seconds - last.seconds) / STEP_SECONDS, 1);
  return clamp(clamp(byReflections, 1 / step, step) / byReflections, 1 / MAX_SLEW, MAX_SLEW);
}

/**
 * The stock player has the amplitude min(volume × curve, cap), and a voice min(volume × gain, cap × gainPerCap). Each
 * bound is put on both gains, so it holds at every volume. `last` is for a sound whose level must not step.
 */
export function loudnessOf(traits: SourceTraits, levels: Levels, last?: PlayedLevel): Loudness {
  const { falloff, overrides, roomGainLimit = Infinity } = traits;
  const { unitMetres, exponent, loudest, maxMetres } = falloff;
  const { metres, taps, seconds } = levels;

  // The curve is read at the distance where free field alone is as loud as direct sound and reverb together are here.
  // So the whole response follows the curve, and walking away never gets louder.
  const physical = energyBeforeWalls(levels, UNIT_GAINS);
  const equivalentMetres = 1 / Math.sqrt(physical);
  const indoorGain = (unitMetres / equivalentMetres) ** exponent * equivalentMetres;
  const indoorGainPerCap = 1 / Math.sqrt(Math.max(physical, heardEnergy(levels, UNIT_GAINS)));

  // The bounds are gains per unit of the stock player's amplitude.
  const heard = Math.sqrt(heardEnergy(levels, overrides));
  const unoccluded = Math.min(metres * Math.sqrt(taps[TapSums.midDirect]), 1);
  const directShare = unoccluded * Math.min(overrides.directGain, 1);
  const surelyHeard = Math.min(heard, TRUSTED_INTERFERENCE * Math.sqrt(summedEnergy(levels, overrides)));
  const floor = surelyHeard > 0 ? Math.min(directShare / surelyHeard, metres) : 0;
  const ownCeiling = roomGainLimit / Math.sqrt(energyBeforeWalls(levels, overrides));
  const late = heardEnergy(levels, { ...overrides, directGain: 0, earlyGain: 0 });
  const byChance = 2 * CHANCE_CORRELATION * overrides.directGain * Math.sqrt(taps[TapSums.midDirect] * late);
  const heardCeiling = clamp(floor, roomGainLimit / Math.sqrt(heard * heard + byChance), roomGainLimit / heard);
  // A listener in sight of the source, but outside its space, is left what open ground would give.
  const ceiling = Math.min(Math.max(ownCeiling, floor * GROUND_GAIN ** unoccluded), heardCeiling);
  const curve = (unitMetres / metres) ** exponent;
  const gainPerCap = clamp(indoorGainPerCap, floor, ceiling);
  const steadyGain = clamp(indoorGain, floor * curve, ceiling * curve);

  let gain = steadyGain;
  // A gain that is on its way goes on to its end, even out of sight.
  const isFollowed = directShare > (last?.isHeld ? 0 : IN_SIGHT_SHARE);
  const played = isFollowed ? { seconds, direct: curve * directShare, whole: gain * heard, isHeld: false } : undefined;
  if (played && last) {
    const slew = slewOf(played, last);
    if (slew !== 1) gain = clamp(gain * slew, floor * curve, heardCeiling * curve);
    played.whole = gain * heard;
    played.isHeld = gain !== steadyGain;
  }

  const fade = maxMetres > 0 ? Math.max(0, 1 - metres / maxMetres) : 1;
  return { gain: gain * fade, volumeCeiling: (loudest * gainPerCap) / gain, played };
}
