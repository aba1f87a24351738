// Things that ring: solids, bubbles, drum heads and pipes.
import type { Random } from "../../../analysis/signal/random.ts";
import {
  between,
  type Curve,
  decayEnvelope,
  ease,
  framesIn,
  RATE_HZ,
  render,
  type Samples,
  shape,
  silence,
  TAU,
  TOP_HZ,
} from "./samples.ts";

/** `ring` is the seconds in which it falls 60 dB. */
export type Mode = [hz: number, gain: number, ring: number];

/** A solid's modes, struck by something that stays in touch for `contact` seconds: the longer, the duller. */
export function strike(modes: Mode[], contact: number): Samples {
  const samples = silence(1.3 * Math.max(...modes.map(([, , ring]) => ring)));
  for (const [hz, gain, ring] of modes) {
    if (hz > TOP_HZ) continue;
    const [turn, radius] = [(TAU * hz) / RATE_HZ, Math.exp(-6.91 / (ring * RATE_HZ))];
    const [a, b] = [2 * radius * Math.cos(turn), radius * radius];
    let before = 0;
    let now = (gain / Math.hypot(1, (hz * contact) ** 2)) * Math.sin(turn);
    for (let i = 1, end = Math.min(samples.length, framesIn(1.5 * ring)); i < end; i++) {
      samples[i] += now;
      const next = a * now - b * before;
      before = now;
      now = next;
    }
  }
  const rise = Math.max(contact, 0.0002);
  shape(samples.subarray(0, framesIn(rise)), (t) => ease(t / rise));
  return samples;
}

/** The same solid, struck in another place. */
export function varied(random: Random, modes: Mode[]): Mode[] {
  const size = between(random, 0.94, 1.06);
  return modes.map(([hz, gain, ring]) => [
    hz * size * between(random, 0.98, 1.02),
    gain * between(random, 0.55, 1.2),
    ring,
  ]);
}

export function glide(seconds: number, hz: Curve, gain: Curve): Samples {
  let phase = 0;
  return render(seconds, (t) => {
    phase += (TAU * hz(t)) / RATE_HZ;
    return gain(t) * Math.sin(phase);
  });
}

/** A pitch that drops as a slack skin's does. */
export function thump(fromHz: number, toHz: number, ring: number): Samples {
  return glide(1.3 * ring, (t) => toHz + (fromHz - toHz) * Math.exp((-16 * t) / ring), decayEnvelope(0.0015, ring));
}

/** Van den Doel's bubble, whose pitch rises as it nears the surface. */
export function bubble(hz: number, rise = 0.1): Samples {
  const damping = 0.043 * hz + 0.0014 * hz ** 1.5;
  const ring = 6.91 / damping;
  return glide(1.1 * ring, (t) => hz * (1 + rise * damping * t), decayEnvelope(0.5 / hz, ring));
}

const TABLE_FRAMES = 2048;
const cycles = new Map<string, Samples>();

function cycleOf(harmonics: number[]): Samples {
  const known = cycles.get(harmonics.join());
  if (known) return known;
  const table = new Float32Array(TABLE_FRAMES + 1);
  for (const [index, gain] of harmonics.entries())
    for (let i = 0; i <= TABLE_FRAMES; i++) table[i] += gain * Math.sin((TAU * (index + 1) * i) / TABLE_FRAMES);
  cycles.set(harmonics.join(), table);
  return table;
}

/** A steady tone of these harmonics, less those that would alias. `bend` scales its pitch. */
export function tone(hz: number, seconds: number, harmonics: number[], bend?: Curve): Samples {
  const table = cycleOf(harmonics.slice(0, Math.floor(TOP_HZ / hz)));
  const samples = silence(seconds);
  const step = (hz * TABLE_FRAMES) / RATE_HZ;
  for (let i = 0, place = 0; i < samples.length; i++) {
    const index = Math.floor(place);
    samples[i] = table[index] + (table[index + 1] - table[index]) * (place - index);
    place += bend ? step * bend(i / RATE_HZ) : step;
    if (place >= TABLE_FRAMES) place -= TABLE_FRAMES;
  }
  return samples;
}

/** A string plucked at a share of its length. Its higher partials die sooner. */
export function pluck(hz: number, ring: number, place: number, contact: number): Samples {
  const partial = (n: number): Mode => [
    hz * n * Math.sqrt(1 + 4e-5 * n * n),
    Math.sin(Math.PI * n * place) / n ** 1.2,
    ring / (1 + 0.3 * (n - 1)),
  ];
  return strike(
    Array.from({ length: 20 }, (_, index) => partial(index + 1)),
    contact,
  );
}
