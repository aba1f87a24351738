// Joins the paths that both reflect and diffract to the specular reflections.

import { DiffractionRow, PackedDiffraction, Tap } from "../../shared/layouts.ts";
import { pointsOfRow } from "../diffraction/diffraction.ts";
import { AIR_KEY_LIMIT } from "../direct/arrivals.ts";
import type { DirectState } from "../direct/direct-sound.ts";
import { joinPair } from "../math/arrays.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";

/** Their keys lie between those of authored rooms and those of chains of surfaces. */
const FIRST_KEY = AIR_KEY_LIMIT * PackedDiffraction.mirrorIds;
/**
 * A specular tap is the one that the kernel has found shaded if their path differences agree to within these. Chosen by
 * hand: less misses it where the ground is uneven or the source is fast.
 */
const SAME_REFLECTION = { metres: 0.02, share: 0.1 };

/** The ground's reflection loses as much beside an edge as the direct sound would, so it too joins the shadow. */
function shade(result: Float64Array, { straight, scene }: SourceListenerPair, specular: Float64Array): void {
  const pathDifference = result[PackedDiffraction.shadedPathDifference];
  let best = -1;
  let bestMetres = SAME_REFLECTION.metres + SAME_REFLECTION.share * pathDifference;
  for (let row = 0; row < specular.length; row += Tap.stride) {
    const longerMetres = (specular[row + Tap.delaySeconds] - straight.delaySeconds) * scene.conditions.speedOfSound;
    const offMetres = Math.abs(longerMetres - pathDifference);
    if (offMetres < bestMetres && specular[row + Tap.direction + 1] < straight.arrival.y) {
      best = row;
      bestMetres = offMetres;
    }
  }
  for (let band = 0; best >= 0 && band < 3; band++)
    specular[best + Tap.gain + band] *= result[PackedDiffraction.shadedGain + band];
}

/** Call it after `directPaths`. Each such path keeps its key for as long as the one that it is an image of does. */
export function withDiffractedReflections(
  { diffraction: { result, taps }, arrivals }: DirectState,
  pair: SourceListenerPair,
  specular: Float64Array,
): Float64Array {
  if (result[PackedDiffraction.shadedPathDifference] > 0) shade(result, pair, specular);
  const count = result[PackedDiffraction.reflectedCount];
  if (count === 0) return specular;
  for (let index = 0; index < count; index++) {
    const rowIndex = PackedDiffraction.maxPaths + index;
    const row = PackedDiffraction.paths + rowIndex * DiffractionRow.stride;
    const tap = index * Tap.stride;
    const imageOf = result[row + DiffractionRow.imageOf];
    const { key } = arrivals[imageOf];
    taps[tap + Tap.key] = FIRST_KEY + taps[tap + Tap.key] * AIR_KEY_LIMIT + key;
    if (!pair.recorder) continue;
    const corners = pointsOfRow(result, rowIndex);
    const bounces = corners.splice(0, result[row + DiffractionRow.startsWithBounce]);
    pair.recorder.reflection(taps[tap + Tap.key], bounces, corners);
  }
  // The first reflections are the candidates for an HRIR.
  const diffracted = taps.subarray(0, count * Tap.stride);
  return specular[Tap.gain + 1] > taps[Tap.gain + 1] ? joinPair(specular, diffracted) : joinPair(diffracted, specular);
}
