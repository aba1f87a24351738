// How much of a source's reverberation reaches the listener, by one probe from the source.
import { ProbeLeg } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import type { Conditions } from "../conditions.ts";
import { mixBands, perBand } from "../math/bands.ts";
import { add, scale, type Vector, vector, ZERO } from "../math/vector.ts";
import { FIRST_LEG, keptPerLeg, type Room, sumOfLegs } from "./room.ts";

export interface Reach {
  /** Through the air, on the scale where direct sound has 1 / distance². First echoes are no part of it. */
  energy: BandValues;
  /** The share of the bounces, by what they could give, that the listener sees. */
  visibleShare: number;
  /** The share of energy that the walls between the two spaces pass. Undefined where that is not known. */
  passed?: BandValues;
  /** Its length is the directional share. */
  direction: Vector;
  /** After sound could arrive in a straight line. */
  onsetSeconds: number;
}

export interface Listening {
  metres: number;
  room: Room;
  /** Casts rays from the source to the points where the listener's own ended. */
  lookAcross(): { clearShare: number; passed?: BandValues };
}

/** A listener who sees this share of a source's bounces is in its space. */
const SAME_SPACE_SHARE = 0.7;
/** A space's cross-section: 1 in a duct, and 2.25 in a cube. */
const SECTION_PER_SQUARED_PATH = 1.5;
const LEAST_ONSET_SECONDS = 0.002;
const MOST_ONSET_SECONDS = 0.08;
/** A tail starts this far on the way to the mean of the first bounce. */
const ONSET_SHARE = 0.5;

const legsOf = (sums: Float64Array) => (sums.length - FIRST_LEG) / ProbeLeg.stride;
const onsetOf = (laterMetres: number, { speedOfSound }: Conditions) =>
  Math.min(Math.max((ONSET_SHARE * laterMetres) / speedOfSound, LEAST_ONSET_SECONDS), MOST_ONSET_SECONDS);

/**
 * The level at a distance, against that of the traced bounces at the source, as sound diffuses along a long space.
 * That is taken to end no sooner than one free path behind the listener.
 */
function diffusedShare(sums: Float64Array, room: Room, kept: number, metres: number, band: number): number {
  const { freePathMetres, cubicMetres } = room;
  const hits = sumOfLegs(sums, ProbeLeg.hits, 1);
  const squaredStep = sumOfLegs(sums, ProbeLeg.squareMetres, 1) / hits / 3;
  // Mirrored sound keeps its heading, so it gets further than the probe's scattered rays.
  const mirrored = Math.min(1 - sumOfLegs(sums, ProbeLeg.scattering + band, 1) / hits, kept);
  const spreadMetres = Math.sqrt((squaredStep * (1 + mirrored)) / (1 - mirrored) / (2 * (1 - kept)));
  const lengthMetres = Math.max(
    metres + 2 * freePathMetres,
    cubicMetres / (SECTION_PER_SQUARED_PATH * freePathMetres ** 2),
  );
  const tracedMetres = Math.min(lengthMetres, Math.sqrt(2 * Math.PI * squaredStep * (legsOf(sums) - 0.5)));
  const thinning = Math.min(1, tracedMetres / (2 * spreadMetres * Math.tanh(lengthMetres / (2 * spreadMetres))));
  return (
    (thinning * Math.cosh(freePathMetres / spreadMetres)) / Math.cosh((freePathMetres + metres) / spreadMetres) || 0
  );
}

/** The share of the level outside it that builds up in the listener's room: its leak against all that it loses. */
function couplingOf(room: Room, shareThatSeesSource: number, legs: number, band: number): number {
  const leak = 1 - (1 - shareThatSeesSource) ** (1 / legs);
  return ((1 - room.openness) ** 2 * leak) / (leak + (1 - leak) * room.absorption[band]);
}

export function reachOf(sums: Float64Array, room: Room, conditions: Conditions, listening: Listening): Reach {
  const legs = legsOf(sums);
  const lastLeg = sums.length - ProbeLeg.stride;
  const [heard, inOpen] = [ProbeLeg.heard + 1, ProbeLeg.heardInOpen].map((field) => sumOfLegs(sums, field, 0));
  // By these legs the rays have spread, so each further bounce is like them, and fainter.
  const perCarried = (field: number) =>
    sumOfLegs(sums, field, legs >> 1) / sumOfLegs(sums, ProbeLeg.energy + 1, legs >> 1) || 0;
  const [atListener, atSource] = [perCarried(ProbeLeg.heard + 1), perCarried(ProbeLeg.heardAtOrigin)];
  const across = heard > SAME_SPACE_SHARE * inOpen ? undefined : listening.lookAcross();
  const passed = across ? across.passed : ([0, 0, 0] as const);
  const energy = perBand((band) => {
    const kept = keptPerLeg(room, conditions, band);
    const coupling = couplingOf(listening.room, across?.clearShare ?? 1, legs, band);
    // A few bounces do not get far down a corridor or into the next room, but the many that follow them do.
    const diffused = atSource * coupling * diffusedShare(sums, room, kept, listening.metres, band);
    const left = (sums[lastLeg + ProbeLeg.energy + band] * kept) / (1 - kept);
    return sumOfLegs(sums, ProbeLeg.heard + band, 0) + left * Math.max(atListener, diffused);
  });
  if (!(heard > 0))
    return { energy, passed, visibleShare: 0, direction: ZERO, onsetSeconds: onsetOf(room.freePathMetres, conditions) };
  const [x, y, z] = [0, 1, 2].map((axis) => sumOfLegs(sums, ProbeLeg.direction + axis, 0));
  const firstHeard = sums[FIRST_LEG + ProbeLeg.heard + 1];
  const metres =
    firstHeard > 0
      ? sums[FIRST_LEG + ProbeLeg.heardMetres] / firstHeard
      : sumOfLegs(sums, ProbeLeg.heardMetres, 0) / heard;
  return {
    energy,
    passed,
    visibleShare: Math.min(1, heard / inOpen),
    direction: scale(vector(x, y, z), 1 / energy[1]),
    onsetSeconds: onsetOf(metres - listening.metres, conditions),
  };
}

/** For a source that there was no time to probe from: where it is in sight, it shares the listener's room. */
export function guessReach(room: Room, clearShare: number, conditions: Conditions): Reach {
  const energy = perBand((band) => room.reverberantEnergy[band] * clearShare);
  return { energy, visibleShare: clearShare, direction: ZERO, onsetSeconds: onsetOf(room.freePathMetres, conditions) };
}

export function mixReaches(from: Reach, to: Reach, share: number): Reach {
  return {
    energy: mixBands(from.energy, to.energy, share),
    passed: from.passed && to.passed ? mixBands(from.passed, to.passed, share) : to.passed,
    visibleShare: from.visibleShare + share * (to.visibleShare - from.visibleShare),
    direction: add(scale(from.direction, 1 - share), scale(to.direction, share)),
    onsetSeconds: from.onsetSeconds + share * (to.onsetSeconds - from.onsetSeconds),
  };
}
