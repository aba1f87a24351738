// The texture of a take's tails, as means over its pairs.
import type { CapturedPair } from "../../capture/capture.ts";
import { EARLY_SECONDS } from "../../metrics/band-figures.ts";
import { MID, OCTAVE_BANDS } from "../../metrics/bands.ts";
import { schroederCurve } from "../../metrics/decay.ts";
import { diffuseCoherence, earCoherence, tailTexture } from "../../metrics/tail.ts";
import { BIN_SECONDS } from "../../reference/echogram.ts";
import type { Echogram } from "../../reference/reference.ts";
import { type Audio, peakAmplitude, sliceAudio } from "../../signal/audio.ts";
import { mean } from "../../signal/series.ts";
import { firstArrivalFrame } from "./pair-envelope.ts";

/** The keys are those of `earshot compare --json`. */
export interface TailFigure {
  figure: "echo_density" | "spectral_flatness" | "ear_coherence";
  /** Of a coherence. */
  octave_hz?: number;
  capture: number;
  /** That of Gaussian noise with the same envelope, or of a diffuse field. */
  ideal: number;
}

/** A tail is taken until the reference's has fallen this far. Chosen by hand: what follows is seldom heard. */
const TAIL_DB = -30;
/** A shorter tail has too coarse a spectrum, and a longer one only takes longer. Chosen by hand. */
const TAIL_SECONDS = { least: 0.1, most: 1 };

function tailOf(captured: CapturedPair, echogram: Echogram): Audio[] {
  const { response } = captured;
  const late = echogram.reflected[MID].subarray(Math.round((echogram.directSeconds + EARLY_SECONDS) / BIN_SECONDS));
  const seconds = schroederCurve(late, BIN_SECONDS).levelsDb.findIndex((level) => level < TAIL_DB) * BIN_SECONDS;
  const from = firstArrivalFrame(captured, echogram) + Math.round(EARLY_SECONDS * response.rateHz);
  const tail = sliceAudio(response, from, from + Math.round(Math.min(seconds, TAIL_SECONDS.most) * response.rateHz));
  return seconds >= TAIL_SECONDS.least && peakAmplitude(tail) > 0 ? [tail] : [];
}

/** Texture is read in omni mode, and coherence on headphones. There are no figures where there is no tail. */
export function tailFigures(
  take: "omni" | "headphones",
  captures: CapturedPair[],
  echograms: Echogram[],
): TailFigure[] {
  const tails = captures.flatMap((captured, pair) => tailOf(captured, echograms[pair]));
  if (tails.length === 0) return [];
  if (take === "headphones") {
    const coherences = tails.map((tail) => earCoherence(tail));
    return OCTAVE_BANDS.map((band, octave) => ({
      figure: "ear_coherence",
      octave_hz: band.centreHz,
      capture: mean(coherences.map((perOctave) => perOctave[octave])),
      ideal: diffuseCoherence(band),
    }));
  }
  const textures = tails.map(({ channels, rateHz }) => tailTexture(channels[0], rateHz));
  return (
    [
      ["echo_density", "echoDensity"],
      ["spectral_flatness", "flatness"],
    ] as const
  ).map(([figure, key]) => ({
    figure,
    capture: mean(textures.map(({ tail }) => tail[key])),
    ideal: mean(textures.map(({ noise }) => noise[key])),
  }));
}
