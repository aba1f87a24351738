// Reads energies and times from an envelope's nodes, for displays.
import { OCTAVE_COUNT, OCTAVE_SHARES_OF_BANDS } from "../../shared/constants.ts";
import { EnvelopeNode } from "../../shared/layouts.ts";

export interface Triangle {
  peakSeconds: number;
  spacingSeconds: number;
  energy: number;
}

/** Enough halvings to find a time to under a millisecond. */
const HALVINGS = 16;

/** Those that `shareOf` their octave gives any energy. */
export function trianglesOf(nodes: Float64Array, shareOf: (octave: number) => number): Triangle[] {
  const triangles: Triangle[] = [];
  for (let at = 0; at < nodes.length; at += EnvelopeNode.stride) {
    const energy = nodes[at + EnvelopeNode.energy] * shareOf(nodes[at + EnvelopeNode.octave]);
    const spacingSeconds = EnvelopeNode.finestSeconds * 2 ** nodes[at + EnvelopeNode.scale];
    if (energy > 0)
      triangles.push({ peakSeconds: nodes[at + EnvelopeNode.step] * spacingSeconds, spacingSeconds, energy });
  }
  return triangles;
}

export function trianglesInBand(nodes: Float64Array, band: number): Triangle[] {
  return trianglesOf(nodes, (octave) => OCTAVE_SHARES_OF_BANDS[band * OCTAVE_COUNT + octave]);
}

/** What is still to come. */
export function energyAfter(triangles: Triangle[], seconds: number): number {
  let sum = 0;
  for (const { peakSeconds, spacingSeconds, energy } of triangles) {
    const place = (seconds - peakSeconds) / spacingSeconds;
    if (place <= -1) sum += energy;
    else if (place < 1) sum += energy * (place < 0 ? 1 - (1 + place) ** 2 / 2 : (1 - place) ** 2 / 2);
  }
  return sum;
}

/** When only this share is still to come. */
export function secondsUntil(triangles: Triangle[], share: number): number {
  const level = share * energyAfter(triangles, -Infinity);
  let [early, late] = [0, Math.max(0, ...triangles.map((triangle) => triangle.peakSeconds + triangle.spacingSeconds))];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (early + late) / 2;
    if (energyAfter(triangles, middle) > level) early = middle;
    else late = middle;
  }
  return early;
}

export function onsetSecondsOf(triangles: Triangle[]): number {
  return secondsUntil(triangles, 1 - EnvelopeNode.onsetShare);
}
