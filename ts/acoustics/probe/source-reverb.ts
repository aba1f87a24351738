// Estimates how much of a source's reverb reaches the listener, from one probe at the source.

import { ProbeSegment } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import type { Conditions } from "../conditions.ts";
import { mixBands, perBand } from "../math/bands.ts";
import { mixVectors, scale, type Vector, vector, ZERO } from "../math/vector.ts";
import { FIRST_SEGMENT, keptPerSegment, type Room, sumOfSegments } from "./room.ts";

export interface SourceReverb {
  /** Through the air, on the scale where direct sound has 1 / distance². It leaves out first-order reflections. */
  energy: BandValues;
  /** The share of the bounces, by what they could give, that the listener sees. */
  visibleShare: number;
  /** The share of energy that the walls between the two spaces pass. Undefined where that is not known. */
  transmitted?: BandValues;
  /** Its length is the directional share. */
  direction: Vector;
  /** After sound could arrive in a straight line. */
  onsetSeconds: number;
}

export interface ListenerSide {
  metres: number;
  room: Room;
  /** Casts rays from the source to the points where the listener's own ended. */
  lookAcross(): { clearShare: number; transmitted?: BandValues };
}

/**
 * A listener who sees this share of a source's bounces is in its room. Chosen by hand: more casts the rays between
 * rooms more often.
 */
const SAME_SPACE_SHARE = 0.7;
/**
 * A room's cross-section over its squared mean free path. It is 1 in a duct and 2.25 in a cube, and this lies between.
 */
const SECTION_PER_SQUARED_PATH = 1.5;
/** Limits of the reverb's delay after the direct sound. Chosen by hand: a later onset is heard as a gap. */
const MIN_ONSET_SECONDS = 0.002;
const MAX_ONSET_SECONDS = 0.08;
/**
 * The reverb starts at this share of the first bounce's mean delay. Chosen by hand: it starts at full strength, so
 * earlier blurs the attack.
 */
const ONSET_SHARE = 0.5;

const segmentsOf = (sums: Float64Array) => (sums.length - FIRST_SEGMENT) / ProbeSegment.stride;
const onsetOf = (laterMetres: number, { speedOfSound }: Conditions) =>
  Math.min(Math.max((ONSET_SHARE * laterMetres) / speedOfSound, MIN_ONSET_SECONDS), MAX_ONSET_SECONDS);

/**
 * The level at a distance, against that of the traced bounces at the source, as sound diffuses along a long space.
 * That is taken to end no sooner than one free path behind the listener.
 */
function diffusedShare(sums: Float64Array, room: Room, kept: number, metres: number, band: number): number {
  const { freePathMetres, cubicMetres } = room;
  const hits = sumOfSegments(sums, ProbeSegment.hits, 1);
  const squaredStep = sumOfSegments(sums, ProbeSegment.squareMetres, 1) / hits / 3;
  // Specular reflections keep their heading, so they get further than the probe's scattered rays.
  const specularShare = Math.min(1 - sumOfSegments(sums, ProbeSegment.scattering + band, 1) / hits, kept);
  const spreadMetres = Math.sqrt((squaredStep * (1 + specularShare)) / (1 - specularShare) / (2 * (1 - kept)));
  const lengthMetres = Math.max(
    metres + 2 * freePathMetres,
    cubicMetres / (SECTION_PER_SQUARED_PATH * freePathMetres ** 2),
  );
  const tracedMetres = Math.min(lengthMetres, Math.sqrt(2 * Math.PI * squaredStep * (segmentsOf(sums) - 0.5)));
  const thinning = Math.min(1, tracedMetres / (2 * spreadMetres * Math.tanh(lengthMetres / (2 * spreadMetres))));
  return (
    (thinning * Math.cosh(freePathMetres / spreadMetres)) / Math.cosh((freePathMetres + metres) / spreadMetres) || 0
  );
}

/** The share of the outside level that builds up in the listener's room: its opening against all its losses. */
function couplingOf(room: Room, shareThatSeesSource: number, segments: number, band: number): number {
  const leak = 1 - (1 - shareThatSeesSource) ** (1 / segments);
  return ((1 - room.openness) ** 2 * leak) / (leak + (1 - leak) * room.absorption[band]);
}

export function sourceReverbOf(
  sums: Float64Array,
  room: Room,
  conditions: Conditions,
  listenerSide: ListenerSide,
): SourceReverb {
  const segments = segmentsOf(sums);
  const lastSegment = sums.length - ProbeSegment.stride;
  const [heard, inOpen] = [ProbeSegment.heard + 1, ProbeSegment.heardInOpen].map((column) =>
    sumOfSegments(sums, column, 0),
  );
  // By these segments the rays have spread, so each further bounce is like them, and fainter.
  const perCarried = (column: number) =>
    sumOfSegments(sums, column, segments >> 1) / sumOfSegments(sums, ProbeSegment.energy + 1, segments >> 1) || 0;
  const [atListener, atSource] = [perCarried(ProbeSegment.heard + 1), perCarried(ProbeSegment.heardAtOrigin)];
  const across = heard > SAME_SPACE_SHARE * inOpen ? undefined : listenerSide.lookAcross();
  const transmitted = across ? across.transmitted : ([0, 0, 0] as const);
  const energy = perBand((band) => {
    const kept = keptPerSegment(room, conditions, band);
    const coupling = couplingOf(listenerSide.room, across?.clearShare ?? 1, segments, band);
    // A few bounces do not get far down a corridor or into the next room, but the many that follow them do.
    const diffused = atSource * coupling * diffusedShare(sums, room, kept, listenerSide.metres, band);
    const left = (sums[lastSegment + ProbeSegment.energy + band] * kept) / (1 - kept);
    return sumOfSegments(sums, ProbeSegment.heard + band, 0) + left * Math.max(atListener, diffused);
  });
  if (!(heard > 0))
    return {
      energy,
      transmitted,
      visibleShare: 0,
      direction: ZERO,
      onsetSeconds: onsetOf(room.freePathMetres, conditions),
    };
  const [x, y, z] = [0, 1, 2].map((axis) => sumOfSegments(sums, ProbeSegment.direction + axis, 0));
  const firstHeard = sums[FIRST_SEGMENT + ProbeSegment.heard + 1];
  const metres =
    firstHeard > 0
      ? sums[FIRST_SEGMENT + ProbeSegment.heardMetres] / firstHeard
      : sumOfSegments(sums, ProbeSegment.heardMetres, 0) / heard;
  return {
    energy,
    transmitted,
    visibleShare: Math.min(1, heard / inOpen),
    direction: scale(vector(x, y, z), 1 / energy[1]),
    onsetSeconds: onsetOf(metres - listenerSide.metres, conditions),
  };
}

/** For a source that there was no time to probe from: where it is in sight, it shares the listener's room. */
export function guessSourceReverb(room: Room, clearShare: number, conditions: Conditions): SourceReverb {
  const energy = perBand((band) => room.reverberantEnergy[band] * clearShare);
  return { energy, visibleShare: clearShare, direction: ZERO, onsetSeconds: onsetOf(room.freePathMetres, conditions) };
}

export function mixSourceReverbs(from: SourceReverb, to: SourceReverb, share: number): SourceReverb {
  return {
    energy: mixBands(from.energy, to.energy, share),
    transmitted:
      from.transmitted && to.transmitted ? mixBands(from.transmitted, to.transmitted, share) : to.transmitted,
    visibleShare: from.visibleShare + share * (to.visibleShare - from.visibleShare),
    direction: mixVectors(from.direction, to.direction, share),
    onsetSeconds: from.onsetSeconds + share * (to.onsetSeconds - from.onsetSeconds),
  };
}
