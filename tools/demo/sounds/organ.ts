// A chorale in D minor on a chorus of principals. It breathes between phrases, where the nave is heard alone.
import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, burst } from "../synth/filters.ts";
import { tone } from "../synth/resonators.ts";
import { addWrapped, between, type Samples, shape, silence, sustainEnvelope } from "../synth/samples.ts";
import { notesOf } from "../synth/score.ts";

const BEAT_SECONDS = 0.8;
const BARS = 10;
const MANUALS = [
  "D5 A4 Bb4 A4 | G4:.5 A4:.5 Bb4 A4:1.5 -:.5 | A4 C5 D5 C5 | Bb4:.5 A4:.5 G4 A4:2 | -:2 C5 F5 | E5:.5 D5:.5 E5 F5 D5 | D5 C#5 D5 Bb4 | A4 G4:.5 F4:.5 E4:2 | F#4:4 | -:4",
  "F4 F4 G4 F4 | E4 D4 E4:1.5 -:.5 | F4 G4 F4 F4 | F4 E4 F4:2 | -:2 A4 A4 | G4 G4 A4 Bb4 | A4 A4 A4 G4 | F4 D4 D4 C#4 | D4:4 | -:4",
  "A3 D4 D4 D4 | Bb3 G3 C#4:1.5 -:.5 | D4 C4 Bb3 A3 | D4 C4 C4:2 | -:2 F4 D4 | C4 C4 C4 F4 | E4 E4 F4 D4 | D4 Bb3 A3 G3 | A3:4 | -:4",
];
const PEDAL =
  "D3 D3 G2 D3 | G2 Bb2 A2:1.5 -:.5 | D3 E3 Bb2 F3 | Bb2 C3 F2:2 | -:2 F3 D3 | C3 Bb2 A2 G2 | A2 A2 D3 G2 | D3 G2 A2:2 | D2:4 | -:4";
const PRINCIPAL = [1, 0.5, 0.28, 0.15, 0.09, 0.05, 0.03, 0.02];
/** Each rank's pitch over the written one, and its level. */
const MANUAL_RANKS = [
  [1, 1],
  [2, 0.55],
  [3, 0.2],
  [4, 0.28],
  [6, 0.09],
];
const PEDAL_RANKS = [
  [0.5, 1.1],
  [1, 0.9],
  [2, 0.45],
  [4, 0.15],
];

/** A long pipe is slow to speak, and each begins with a chiff of wind. */
function pipe(random: Random, hz: number, seconds: number): Samples {
  const speech = 0.015 + 6 / (hz + 20);
  const end = seconds + speech;
  const steady = shape(tone(hz * between(random, 0.999, 1.001), end, PRINCIPAL), sustainEnvelope(speech, speech, end));
  return addWrapped(steady, burst(random, 0.01, 0.14, bandPass(Math.min(3 * hz, 9000), 7)), 0, 0.9);
}

export function organ(random: Random): Samples {
  const loop = silence(4 * BARS * BEAT_SECONDS);
  const play = (score: string, ranks: number[][], gain: number) => {
    for (const { hz, beat, beats } of notesOf(score)) {
      const at = beat * BEAT_SECONDS + between(random, 0.02, 0.035);
      for (const [ratio, level] of ranks)
        addWrapped(loop, pipe(random, hz * ratio, beats * BEAT_SECONDS - 0.05), at, gain * level);
    }
  };
  for (const [index, score] of MANUALS.entries()) play(score, MANUAL_RANKS, index === 0 ? 1 : 0.65);
  play(PEDAL, PEDAL_RANKS, 0.9);
  return loop;
}
