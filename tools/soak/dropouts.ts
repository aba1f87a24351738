// Finds dropouts in a recording that holds steady pilot tones. A gap dips their level, and frames that are lost or
// repeated turn their phase.

/** Whole numbers, so that a loop of a second is seamless. No count of frames under a second is whole periods of both. */
export const PILOTS_HZ = [7001, 9973];
/** About 5 ms. Chosen by hand: a shorter window finds shorter gaps, and lets in more of the other sounds. */
const WINDOW = 256;
const HOP = WINDOW / 2;
/**
 * A pilot may change by this share of its level from one window to the next. Chosen by hand: it finds a gap of 1 ms, and
 * allows for the protection's gain and for the glide of a delay.
 */
const MAX_CHANGE = 0.15;
/** A fainter pilot is missing. It is 60 dB under full scale, and 30 dB under the level at which the soak plays each. */
const LEAST_AMPLITUDE = 1e-3;
/** Faults that are nearer to each other count as one dropout. */
const JOINED_SECONDS = 0.05;

export interface Dropout {
  fromSeconds: number;
  untilSeconds: number;
}

interface Pilot {
  radiansPerFrame: number;
  cosines: Float64Array;
  sines: Float64Array;
  last?: { real: number; imaginary: number };
}

/** It takes a recording of any length, a part at a time. */
export class DropoutDetector {
  readonly dropouts: Dropout[] = [];
  private readonly pilots: Pilot[];
  private pending = new Float32Array(0);
  private firstFrame = 0;

  constructor(private readonly rateHz: number) {
    this.pilots = PILOTS_HZ.map((hz) => {
      const radiansPerFrame = (2 * Math.PI * hz) / rateHz;
      // A Hann window, scaled to give the tone's amplitude.
      const windowed = (wave: (radians: number) => number) =>
        Float64Array.from(
          { length: WINDOW },
          (_, frame) => (4 / WINDOW) * Math.sin((Math.PI * frame) / WINDOW) ** 2 * wave(radiansPerFrame * frame),
        );
      return { radiansPerFrame, cosines: windowed(Math.cos), sines: windowed(Math.sin) };
    });
  }

  add(samples: ArrayLike<number>): void {
    const all = new Float32Array(this.pending.length + samples.length);
    all.set(this.pending);
    all.set(samples, this.pending.length);
    let at = 0;
    for (; at + WINDOW <= all.length; at += HOP) {
      const window = all.subarray(at, at + WINDOW);
      if (this.pilots.map((pilot) => isSteady(pilot, window)).includes(false)) this.note(this.firstFrame + at);
    }
    this.pending = all.slice(at);
    this.firstFrame += at;
  }

  private note(frame: number): void {
    const [fromSeconds, untilSeconds] = [frame / this.rateHz, (frame + WINDOW) / this.rateHz];
    const last = this.dropouts.at(-1);
    if (last && fromSeconds - last.untilSeconds < JOINED_SECONDS) last.untilSeconds = untilSeconds;
    else this.dropouts.push({ fromSeconds, untilSeconds });
  }
}

/** For the window that follows the pilot's last. */
function isSteady(pilot: Pilot, window: Float32Array): boolean {
  const { cosines, sines, last } = pilot;
  let [real, imaginary] = [0, 0];
  for (let frame = 0; frame < WINDOW; frame++) {
    real += cosines[frame] * window[frame];
    imaginary -= sines[frame] * window[frame];
  }
  pilot.last = { real, imaginary };
  const amplitude = Math.hypot(real, imaginary);
  if (!last) return amplitude >= LEAST_AMPLITUDE;
  const [cos, sin] = [Math.cos(pilot.radiansPerFrame * HOP), Math.sin(pilot.radiansPerFrame * HOP)];
  const change = Math.hypot(
    real - (last.real * cos - last.imaginary * sin),
    imaginary - (last.real * sin + last.imaginary * cos),
  );
  return amplitude >= LEAST_AMPLITUDE && change <= MAX_CHANGE * amplitude;
}
