// Sixteen bars of swing in F for clarinet, guitar, bass and brushes, through a small wooden set.
import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, boost, burst, filtered, filteredLoop, highPass, lowPass, saturate } from "../synth/filters.ts";
import { pluck, tone } from "../synth/resonators.ts";
import {
  addWrapped,
  between,
  ease,
  noise,
  type Samples,
  shape,
  silence,
  sustainEnvelope,
  TAU,
} from "../synth/samples.ts";
import { notesOf, pitchHz } from "../synth/score.ts";

const BEAT_SECONDS = 60 / 128;
const SWING = 0.64;
const MELODY = `A4:.5 C5:.5 D5:.5 F5:1.5 D5:.5 C5:.5 | A4:1.5 F#4:.5 A4:.5 C5:1.5 | Bb4:.5 D5:.5 F5:.5 A5:1.5 G5:.5 F5:.5 | E5:.5 D5:.5 C5:2 - |
  A4:.5 C5:.5 D5:.5 F5:1.5 G5:.5 A5:.5 | F#5 D5:.5 C5:1.5 A4 | B4:.5 D5:.5 F5:.5 E5 D5:.5 B4 | C5:2 -:.5 C5:.5 D5:.5 E5:.5 |
  F5:1.5 A5:.5 G5:.5 F5:.5 D5:.5 C5:.5 | Eb5:2.5 F5:.5 Eb5:.5 C5:.5 | D5:1.5 F5:.5 G5 F5 | Db5:2.5 -:.5 Bb4:.5 B4:.5 |
  C5:.5 F5:.5 A5:.5 G5 F5:.5 D5 | Bb4:.5 D5:.5 F5 E5:.5 C5:.5 D5:.5 E5:.5 | F5:3 - | -:1.5 G4:.5 Bb4:.5 A4:.5 G4:.5 G#4:.5`;
const BASS = `F2 A2 C3 Eb3 | D3 C3 A2 F#2 | G2 A2 Bb2 B2 | C3 Bb2 G2 E2 | F2 G2 A2 C3 | D3 A2 F#2 A2 | G2 B2 D3 Db3 | C3 G2 C2 E2 |
  F2 A2 C3 D3 | Eb3 C3 A2 F2 | Bb2 D3 F3 D3 | Bb2 Db3 Bb2 G2 | F2 A2 D3 A2 | G2 Bb2 C3 E2 | F2 A2 C3 A2 | G2 C3 C2 E2`;
const CHORDS = {
  F6: "F3 A3 D4 F4",
  D7: "F#3 C4 D4 A4",
  Gm7: "G3 Bb3 D4 F4",
  C7: "G3 Bb3 C4 E4",
  G7: "G3 B3 D4 F4",
  F7: "F3 A3 Eb4 F4",
  Bb6: "F3 Bb3 D4 G4",
  Bbm6: "F3 Bb3 Db4 G4",
};
// biome-ignore format: four bars to a line
const CHANGES: (keyof typeof CHORDS)[] = [
  "F6", "D7", "Gm7", "C7",
  "F6", "D7", "G7", "C7",
  "F6", "F7", "Bb6", "Bbm6",
  "F6", "C7", "F6", "C7",
];
/** A stopped pipe has little but odd harmonics. */
const REED = [1, 0.06, 0.62, 0.14, 0.36, 0.1, 0.16, 0.05, 0.06, 0.02, 0.02];

function timeOf(beat: number): number {
  return (Math.floor(beat) + (beat % 1 > 0 ? SWING : 0)) * BEAT_SECONDS;
}

function clarinet(random: Random, hz: number, seconds: number): Samples {
  const bend = (t: number) =>
    1 - 0.014 * Math.exp(-t / 0.03) + 0.007 * ease((t - 0.15) / 0.35) * Math.sin(TAU * 5.4 * t);
  const reed = addWrapped(tone(hz, seconds, REED, bend), bandPass(2400, 1)(noise(seconds, random)), 0, 0.05);
  const envelope = sustainEnvelope(0.03, 0.06, seconds);
  // A reed brightens as it is blown harder.
  return shape(
    filtered(
      reed,
      lowPass((t) => hz * (1.5 + 5 * envelope(t))),
    ),
    (t) => envelope(t) * (0.75 + 0.25 * Math.exp(-3 * t)),
  );
}

function damped(string: Samples, seconds: number): Samples {
  return shape(string, sustainEnvelope(0.001, 0.06, seconds));
}

export function radio(random: Random): Samples {
  const loop = silence(4 * CHANGES.length * BEAT_SECONDS);
  const play = (samples: Samples, at: number, gain: number) =>
    addWrapped(loop, samples, at + between(random, -0.005, 0.005), gain * between(random, 0.85, 1.1));
  for (const { hz, beat, beats } of notesOf(MELODY))
    play(clarinet(random, hz, timeOf(beat + beats) - timeOf(beat) + 0.03), timeOf(beat), 0.3);
  for (const { hz, beat } of notesOf(BASS)) play(damped(pluck(hz, 1.6, 0.22, 0.002), 0.46), timeOf(beat), 0.6);
  for (let beat = 0; beat < 4 * CHANGES.length; beat++) {
    const isBackbeat = beat % 2 === 1;
    for (const [string, name] of CHORDS[CHANGES[beat >> 2]].split(" ").entries())
      play(
        damped(pluck(pitchHz(name), 1.1, 0.16, 0.0004), isBackbeat ? 0.2 : 0.33),
        timeOf(beat) + 0.007 * string,
        0.13,
      );
    play(burst(random, isBackbeat ? 0.003 : 0.04, 0.25, bandPass(3800, 0.7)), timeOf(beat), isBackbeat ? 0.16 : 0.1);
    if (isBackbeat) play(burst(random, 0.003, 0.12, bandPass(4500, 0.8)), timeOf(beat + 0.5), 0.08);
  }
  addWrapped(loop, noise(4 * CHANGES.length * BEAT_SECONDS, random), 0, 0.002);
  return filteredLoop(loop, highPass(130, 1), boost(1900, 1.2, 1.4), saturate(1.2), lowPass(6500), lowPass(8000));
}
