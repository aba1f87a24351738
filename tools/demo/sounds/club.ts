// Sixteen bars of house in A minor. Its bass carries through walls, and its hats are the first thing that a bar hides.
import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, burst, filtered, filteredLoop, highPass, lowPass, saturate } from "../synth/filters.ts";
import { thump, tone } from "../synth/resonators.ts";
import {
  addWrapped,
  between,
  ease,
  layered,
  type Samples,
  shape,
  silence,
  sustainEnvelope,
  TAU,
} from "../synth/samples.ts";
import { notesOf, pitchHz } from "../synth/score.ts";

const BEAT_SECONDS = 60 / 125;
const BARS = 16;
const LOOP_SECONDS = 4 * BARS * BEAT_SECONDS;
/** Two bars each: the bass note, and the chord. */
const CHANGES = [
  ["A1", "A3 C4 E4 G4"],
  ["F1", "A3 C4 E4 F4"],
  ["D2", "A3 C4 D4 F4"],
  ["E2", "G3 B3 D4 E4"],
];
/** In two bars. */
const STAB_BEATS = [0, 0.75, 1.5, 2.5, 3.25, 4.5, 5.25, 6, 7.5];
const BASS_LINE = [
  { beat: 0.5, ratio: 1 },
  { beat: 1.5, ratio: 1 },
  { beat: 2.25, ratio: 2 },
  { beat: 2.5, ratio: 1 },
  { beat: 3.5, ratio: 1 },
  { beat: 3.75, ratio: 1.5 },
];
const HOOK = `E5:.75 A5:.75 G5:.5 E5:.75 D5:.75 E5:.5 | C5:.75 D5:.75 E5:.5 A4 - | E5:.75 A5:.75 G5:.5 A5:.75 C6:.75 A5:.5 | G5:.75 E5:.75 C5:.5 E5 - |
  F5:.75 A5:.75 F5:.5 E5:.75 D5:.75 C5:.5 | D5:.75 F5:.75 E5:.5 D5 - | B4:.75 D5:.75 E5:.5 G5:.75 E5:.75 D5:.5 | B4:.75 D5:.75 B4:.5 G4 B4`;
const SAW = Array.from({ length: 80 }, (_, index) => 1 / (index + 1));

/** Two saws a little apart, through a filter that snaps shut. */
function synth(hz: number, seconds: number, openHz: number, detune: number): Samples {
  const saws = addWrapped(tone(hz * (1 + detune), seconds, SAW), tone(hz * (1 - detune), seconds, SAW), 0, 0.6);
  const cutoff = (t: number) => 2 * hz + openHz * Math.exp((-3.5 * t) / seconds);
  return shape(filtered(saws, lowPass(cutoff, 1.6)), sustainEnvelope(0.003, 0.4 * seconds, seconds));
}

function drums(random: Random): Samples {
  const loop = silence(LOOP_SECONDS);
  const kick = layered([saturate(0.8)(thump(190, 49, 0.42)), 1], [burst(random, 0.0004, 0.015, bandPass(3000)), 0.25]);
  const slap = (ring: number) => burst(random, 0.0006, ring, bandPass(1400, 1.1));
  for (let beat = 0; beat < 4 * BARS; beat++) {
    const play = (samples: Samples, after: number, gain: number) =>
      addWrapped(loop, samples, (beat + after) * BEAT_SECONDS, gain);
    const isFill = beat % 32 >= 30;
    if (!isFill) play(kick, 0, 1);
    if (beat % 2 === 1) play(layered([slap(0.03), 0.8], [slap(0.03), 0.9, 0.01], [slap(0.22), 1, 0.021]), -0.02, 0.6);
    if (isFill) for (const after of [0, 0.25, 0.5, 0.75]) play(slap(0.12), after, 0.25 + 0.2 * ((beat % 2) + after));
    play(burst(random, 0.002, 0.24, highPass(7000, 1.2), lowPass(13000)), 0.5, 0.26);
    for (const after of [0, 0.27, 0.77])
      play(burst(random, 0.001, 0.06, highPass(8000), lowPass(14000)), after, between(random, 0.06, 0.12));
  }
  return loop;
}

function synths(): Samples {
  const loop = silence(LOOP_SECONDS);
  const play = (samples: Samples, beat: number, gain: number) => addWrapped(loop, samples, beat * BEAT_SECONDS, gain);
  for (let bar = 0; bar < BARS; bar++) {
    const [root, chord] = CHANGES[(bar >> 1) % CHANGES.length];
    for (const { beat, ratio } of BASS_LINE) play(synth(pitchHz(root) * ratio, 0.19, 700, 0.001), 4 * bar + beat, 0.3);
    if (bar % 2 === 1) continue;
    for (const beat of STAB_BEATS.map((offset) => 4 * bar + offset)) {
      const openHz = 3200 - 2000 * Math.cos((TAU * beat) / (4 * BARS));
      for (const name of chord.split(" ")) play(synth(pitchHz(name), 0.22, openHz, 0.004), beat, 0.1);
    }
  }
  for (const { hz, beat, beats } of notesOf(HOOK))
    play(synth(hz, beats * BEAT_SECONDS, 5000, 0.003), 2 * BARS + beat, 0.12);
  // They duck under each kick.
  return shape(loop, (t) => {
    const since = t % BEAT_SECONDS;
    return 0.45 + 0.55 * ease(since / 0.2) * ease((BEAT_SECONDS - since) / 0.01);
  });
}

export function club(random: Random): Samples {
  return filteredLoop(addWrapped(drums(random), synths()), highPass(30), saturate(1.6));
}
