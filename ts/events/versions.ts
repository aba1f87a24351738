// Chooses a sound's version, and lays out its recordings in time.
import { amplitudeOfDb } from "../acoustics/math/bands.ts";
import type { Layer, Recording, SoundSet } from "./bank.ts";
import { nudge, type Random } from "./random.ts";

type Fade = Pick<Layer<never>, "silent_at_openness" | "full_at_openness">;

export interface Cue<Stream> {
  recording: Recording<Stream>;
  atSeconds: number;
  gain: number;
  pitch: number;
  /** Its own, and those of the layers that contain it. */
  fades: Fade[];
}

function chooseVersion(set: Pick<SoundSet<unknown>, "versions" | "last">, random: Random): number {
  const count = set.versions.length;
  set.last = set.last < 0 ? Math.floor(random() * count) : (set.last + 1 + Math.floor(random() * (count - 1))) % count;
  return set.last;
}

/** Returns when the last of it ends. A nudge of pitch moves no offset, but it does move the end of a chain's link. */
function layOut<Stream>(
  set: SoundSet<Stream>,
  random: Random,
  base: Omit<Cue<Stream>, "recording">,
  cues: Cue<Stream>[],
): number {
  const version = set.versions[chooseVersion(set, random)];
  const pitch = base.pitch * 2 ** (nudge(random, set.pitch_nudge) / 12);
  const gain = base.gain * amplitudeOfDb(nudge(random, set.volume_nudge_db));
  let previousEnd = base.atSeconds;
  let end = base.atSeconds;
  for (const layer of version) {
    const { content } = layer;
    const placed = {
      atSeconds: (layer.after_previous ? previousEnd : base.atSeconds) + layer.at,
      gain: gain * amplitudeOfDb(layer.volume_db),
      pitch: pitch * layer.pitch_scale,
      fades: layer.silent_at_openness === layer.full_at_openness ? base.fades : [...base.fades, layer],
    };
    if ("versions" in content) {
      previousEnd = layOut(content, random, placed, cues);
    } else {
      cues.push({ ...placed, recording: content });
      previousEnd = placed.atSeconds + content.seconds / placed.pitch;
    }
    end = Math.max(end, previousEnd);
  }
  return end;
}

export function planPlay<Stream>(set: SoundSet<Stream>, random: Random): { cues: Cue<Stream>[]; seconds: number } {
  const cues: Cue<Stream>[] = [];
  const seconds = layOut(set, random, { atSeconds: 0, gain: 1, pitch: 1, fades: [] }, cues);
  return { cues, seconds };
}

export function gainAtOpenness({ gain, fades }: Cue<unknown>, openness: number): number {
  return fades.reduce((faded, { silent_at_openness: silent, full_at_openness: full }) => {
    return faded * Math.min(Math.max((openness - silent) / (full - silent), 0), 1);
  }, gain);
}
